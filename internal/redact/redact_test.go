package redact

import (
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	tests := []struct{ text, want string }{
		{`API_KEY=s3cr3t ./run`, `API_KEY=*** ./run`},
		{`export DB_PASSWORD="two words"; make`, `export DB_PASSWORD=***; make`},
		{`PGPASSWORD='it'"'"'s' psql`, `PGPASSWORD=*** psql`},
		{`STRIPE_KEY=abc MYSQL_PWD=def GH_PAT=ghi KEY=jkl x`, `STRIPE_KEY=*** MYSQL_PWD=*** GH_PAT=*** KEY=*** x`},
		{`bash -c "TOKEN=\"a b\" run"`, `bash -c "TOKEN=*** run"`},
		{`deploy --token abc --api-key=def --client-secret 'g h' --password-stdin -v`, `deploy --token *** --api-key=*** --client-secret *** --password-stdin -v`},
		{`psql postgres://app:p@ss@db/prod`, `psql postgres://app:***@db/prod`},
		{`redis-cli -u redis://:pw@db`, `redis-cli -u redis://:***@db`},
		{`git clone https://0123456789abcdef01234567@host/r`, `git clone https://***@host/r`},
		{`curl 'https://host/a?x=1&access_token=abc&y=2'`, `curl 'https://host/a?x=1&access_token=***&y=2'`},
		{`curl -H "Authorization: Bearer abc.def" -H 'X-Api-Key: ghi' host`, `curl -H "Authorization: Bearer ***" -H 'X-Api-Key: ***' host`},
		{`curl -H 'Cookie: a=1; b=2' host`, `curl -H 'Cookie: ***' host`},
		{`curl -su admin:pw host`, `curl -su admin:*** host`},
		{`curl -d '{"user": "a", "password": "b c"}'`, `curl -d '{"user": "a", "password": ***}'`},
		{`mysql -u root -ppw -e 'DROP TABLE t'`, `mysql -u root -p*** -e 'DROP TABLE t'`},
		{`sshpass -p pw ssh host`, `sshpass -p *** ssh host`},
		{`docker login -u me -p pw`, `docker login -u me -p ***`},
		{`psql postgres://app:a/b@db/prod`, `psql postgres://app:***@db/prod`},
		{`git clone https://abc@host/r`, `git clone https://***@host/r`},
		{`curl -b sid=abc 'https://host/?key=def&y=2'`, `curl -b *** 'https://host/?key=***&y=2'`},
		{`openssl enc -k pw -in a`, `openssl enc -k *** -in a`},
		{`redis-cli AUTH pw; vault login abc`, `redis-cli AUTH ***; vault login ***`},
		{`kubectl create secret generic a --from-literal=db=pw`, `kubectl create secret generic a --from-literal=db=***`},
		{`gh auth login --with-token <<< abc`, `gh auth login --with-token <<< ***`},
		{`twine upload -u me -p pw dist/*`, `twine upload -u me -p *** dist/*`},
		{`poetry publish -p pw; uv publish -t abc; dotnet nuget push a -k abc`, `poetry publish -p ***; uv publish -t ***; dotnet nuget push a -k ***`},
		{`ssh h 'echo machine h login me password pw'`, `ssh h 'echo machine h login me password ***'`},
		{`gh secret set DEPLOY -b abc; cargo login abc`, `gh secret set DEPLOY -b ***; cargo login ***`},
		{`echo abc | wrangler secret put K`, `echo ***| wrangler secret put K`},
		{`htpasswd -bc file me pw; ldapsearch -w pw; http -a me:pw h`, `htpasswd -bc file me ***; ldapsearch -w ***; http -a me:*** h`},
		{`redis-cli -a pw flushall`, `redis-cli -a *** flushall`},
		{`echo pw | docker login --password-stdin`, `echo ***| docker login --password-stdin`},
		{`aws configure set aws_secret_access_key abc/def`, `aws configure set aws_secret_access_key ***`},
		{`psql -c "ALTER USER a PASSWORD 'pw'"`, `psql -c "ALTER USER a PASSWORD ***"`},
		{"echo ghp_" + strings.Repeat("a", 36) + " AKIA" + strings.Repeat("A", 16), "echo ghp_*** AKIA***"},
		{"cat >k <<E\n-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nE", "cat >k <<E\n-----BEGIN RSA PRIVATE KEY-----***\nE"},
	}
	for _, tt := range tests {
		if got := mask(tt.text); got != tt.want {
			t.Errorf("mask(%q)\n got %q\nwant %q", tt.text, got, tt.want)
		}
	}
}

func TestMaskLeavesOrdinaryText(t *testing.T) {
	for _, text := range []string{
		`cat .env ~/.aws/credentials secrets/token.txt`,
		`mkdir -p build && ssh -p 2222 git@host`,
		`NODE_ENV=test PATH=/bin npm test`,
		`docker run -u 1000:1000 -p 80:80 image`,
		`git push --force https://host:8443/a/b@c`,
		`sort -k 2 file; git log --author=me`,
		`gh auth token`,
	} {
		if got := mask(text); got != text {
			t.Errorf("mask(%q) = %q", text, got)
		}
	}
}

func TestRedactMasksACredentialThatSpansTheCut(t *testing.T) {
	const lead = "curl https://me:"
	if got, want := Text(lead+"long-password@host/path", len(lead)+5), lead+"***@h…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
