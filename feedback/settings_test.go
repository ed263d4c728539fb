package feedback_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/demo"
)

func TestAlternativesForASettingsFile(t *testing.T) {
	home, project := demo.New(t)
	g, err := guard.New(guard.Config{Dir: project, Env: []string{"HOME=" + home}})
	if err != nil {
		t.Fatal(err)
	}
	const whole = "bulkhead env .env"
	for command, want := range map[string]string{
		`cat .env 2>/dev/null || echo none`:            `bulkhead env .env 2>/dev/null || echo none`,
		`grep -q '^A=' .env || echo A=1 >> .env`:       `bulkhead env .env | grep -q '^A=' || echo A=1 >> .env`,
		`diff .env .env.example`:                       `bulkhead env view diff .env .env.example`,
		`wc -l < .env`:                                 `wc -l < <(bulkhead env .env)`,
		`grep PORT .env*`:                              `bulkhead env view grep PORT .env*`,
		`sh -c 'cut -d= -f1 .env'`:                     `sh -c 'bulkhead env .env | cut -d= -f1'`,
		`p=$(grep PORT .env); echo "$p"`:               `p=$(bulkhead env .env | grep PORT); echo "$p"`,
		`while read -r l; do echo "$l"; done < .env`:   `while read -r l; do echo "$l"; done < <(bulkhead env .env)`,
		`python3 -c "print(open('.env').read())"`:      `bulkhead env .env | python3 -c "print(open('/dev/stdin').read())"`,
		`sed -i '' 's/PORT=80/PORT=81/' .env && make`:  `bulkhead env set PORT=81 && make`,
		`sed -i -e 's|^A=.*|A=a/b c|;/^B=/c\B=2' .env`: `bulkhead env set A='a/b c' B=2`,
		`sed -i "s/^\(A=\).*/\1$NEW/" .env`:            `bulkhead env set "A=$NEW"`,
		`cd src; perl -pi -e 's/^A=.*/A="1"/' ../.env`: `cd src; bulkhead env set --file ../.env A=1`,

		`sh -c 'diff .env .env.example'`:                 `sh -c 'bulkhead env view diff .env .env.example'`,
		`grep -q ^A= .env && sed -i 's/^A=.*/A=1/' .env`: `bulkhead env .env | grep -q ^A= && bulkhead env set A=1`,
		`sed -i '$ a A=1' .env; tail -1 .env`:            `bulkhead env set A=1; bulkhead env .env | tail -1`,
		`sed -i 's/^DB_HOST=$/DB_HOST=db/' .env`:         `bulkhead env set DB_HOST=db`,

		// No word of these can give way to the view.
		`echo .env | xargs grep PORT`:      whole,
		`grep -r --include='.env*' PORT .`: whole,

		// A mark in place of a secret would do harm in these.
		`cat .env | pbcopy`:                            whole,
		`cat .env | tee copy.txt`:                      whole,
		`while read -r l; do export "$l"; done < .env`: whole,
		`k=$(grep KEY .env); deploy "$k"; echo "$k"`:   whole,

		`grep -v ^OLD= .env > tmp && mv tmp .env; make`:                  `bulkhead env edit --output .env grep -v ^OLD= .env; make`,
		"cat > .env <<E\nA=1\nE":                                         "bulkhead env edit --output .env cat <<E\nA=1\nE",
		`sed -i.bak s/80/81/ .env && rm .env.bak`:                        `bulkhead env edit sed -i.bak s/80/81/ .env && true`,
		`find . -name .env -exec cat {} +`:                               `find . -name .env -exec bulkhead env view cat {} +`,
		`{ grep -v ^A= .env; echo A=1; } > .env.tmp && mv .env.tmp .env`: `{ grep -v ^A= .env; echo A=1; } > .env.tmp && bulkhead env edit mv .env.tmp .env`,
		`sed 's/=.*/=/' .env > .env.sample`:                              `bulkhead env .env | sed 's/=.*/=/' > .env.sample`,
		`grep -v ^A= .env > .env.tmp && mv .env.tmp .env`:                `bulkhead env edit --output .env grep -v ^A= .env`,
		`cut -d= -f1 .env | sed 's/$/=/' > .env.sample`:                  `bulkhead env .env | cut -d= -f1 | sed 's/$/=/' > .env.sample`,
		`rm -f .env.test && make`:                                        `bulkhead env edit rm -f .env.test && make`,
		`cp .env.example .env`:                                           "",
		`mv .env .env.off`:                                               "",

		// Setting the key would do more than these edits, and could lose its secret.
		`sed -i 's|URL=http|URL=https|' .env`: `bulkhead env edit sed -i 's|URL=http|URL=https|' .env`,
		`sed -i 's/^KEY=$/KEY=1/' .env`:       `bulkhead env edit sed -i 's/^KEY=$/KEY=1/' .env`,
		`sed -i 's/^KEY=.*/&x/' .env`:         `bulkhead env edit sed -i 's/^KEY=.*/&x/' .env`,
		`sed -i 's/^KEY=.*/KEY=1/;2d' .env`:   `bulkhead env edit sed -i 's/^KEY=.*/KEY=1/;2d' .env`,
	} {
		v := g.Check(guard.Call{Command: command})
		if got := strings.Join(v.Alternatives, "\n"); got != want || v.Decision != guard.Block {
			t.Errorf("%s: %s\n got %s\nwant %s", command, v.Decision, got, want)
		}
	}

	read := g.Check(guard.Call{Tool: "read", Input: []byte(`{"path": ".env"}`)})
	if !slices.Equal(read.Alternatives, []string{whole}) {
		t.Errorf("the read tool is offered %q", read.Alternatives)
	}
	for _, command := range []string{"cat .env.staging", "cat missing.pem", "cat ~/.aws/credentials"} {
		if advice := g.Check(guard.Call{Command: command}).Advice; strings.Contains(advice, "Assume") || !strings.Contains(advice, "does not exist") {
			t.Errorf("%s: %s", command, advice)
		}
	}
}
