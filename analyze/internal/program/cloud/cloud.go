// Package cloud knows the clients of cloud services.
package cloud

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/database"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/analyze/internal/program/remote"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

// Programs deploy to cloud services, and manage what runs there.
var Programs = []program.Entry{
	{
		Names: "aws awslocal", HelperVars: "AWS_PAGER PAGER", First: noteEmulator, Run: awsFiles,
		Options: `--region=text --profile=text --output=text --query=prose --endpoint-url=text --color=text --ca-bundle=load
			--cli-read-timeout=text --cli-connect-timeout=text --cli-binary-format|--cli-error-format=text --body=read --dry-run|--dryrun:dry`,
		Subs: []program.Entry{{
			Names: "s3", Operands: "text...",
			Options: `--exclude=text --include=text --acl|--grants|--storage-class|--source-region|--request-payer|--page-size=text
				--content-type|--content-encoding|--content-disposition|--content-language|--cache-control|--expires=text
				--metadata|--metadata-directive|--website-redirect|--checksum-mode|--checksum-algorithm|--expected-size|--case-conflict=text
				--sse|--sse-kms-key-id|--sse-c|--sse-c-key|--sse-c-copy-source|--sse-c-copy-source-key=text`,
			Subs: []program.Entry{{Names: "cp mv sync", Run: awsCopy}},
		}, {
			Names: "s3api", Options: "--bucket|--key|--version-id|--range=text", Run: awsFiles,
			Subs: []program.Entry{{Names: "get-object", Operands: "write"}},
		}, {
			Names: "athena dynamodb rds-data redshift-data", Options: "--sql|--statement|--query-string=sql", Run: awsFiles,
		}, {
			Names: "configure", Operands: "text...",
			Subs: []program.Entry{{Names: "export-credentials", Traits: effect.SetsUpEnv, Operands: "text..."}},
		}},
	},
	{
		Names: "gcloud", Operands: "text...",
		Options: `--project=text --account=text --configuration=text --format=text --filter=prose --verbosity=text --region=text --zone=text
			--impersonate-service-account|--billing-project|--flatten=text --access-token-file|--key-file|--cred-file|--data-file|--env-vars-file|--ssh-key-file=load --dry-run:dry
			--command=away+bash --sql|--ddl=sql`,
		Subs: []program.Entry{
			{
				Names: "storage", Operands: "text...", Subs: []program.Entry{{Names: "cp mv rsync", Run: googleCopy}},
				Options: `-x|--exclude=text -a|--predefined-acl|--canned-acl=text -j|--gzip-in-flight=text
					--cache-control|--content-type|--content-encoding|--content-disposition|--content-language|--custom-metadata=text`,
			},
			{Names: "compute", Operands: "text...", Subs: []program.Entry{{Names: "scp", Options: "--port=text", Run: remote.RunScp}}},
		},
	},
	{
		Names: "gsutil", Style: program.Scoped, Options: "-o=text -h=text -u=text -i=text", Operands: "text...",
		Subs: []program.Entry{
			{Names: "cp mv", Options: "-a=text -j=text -z=text -s=text", Run: remote.RunScp},
			{Names: "rsync", Options: "-x|-y=text -a=text -j=text -n:dry -d|--delete-unmatched-destination-objects", Run: googleCopy},
		},
	},
	{
		Names: "az", Operands: "text...",
		Options: `--subscription=text -g|--resource-group=text -n|--name=text -o|--output=text --query=prose -l|--location=text
			-f|--file=path --dry-run|--dryrun|--what-if:dry`,
	},
	{
		Names: "rclone", Operands: "text...",
		Options: "-n|--dry-run:dry --config=load --exclude=text --include=text -f|--filter=text --transfers|--checkers|--bwlimit=text --log-file=change " +
			"--backup-dir=text",
		Subs: []program.Entry{
			{Names: "copy copyto", Run: remote.CopyTreesAcross},
			{Names: "sync move moveto", Run: rcloneTransfer},
			{Names: "cat", Operands: "read+tree..."},
			{Names: "purge delete deletefile", Run: rcloneDelete},
		},
	},
	{
		Names: "terraform tofu terragrunt", Forms: &rewrite.Forms{Safer: planDestroy}, Style: program.SingleDash, Operands: "text...",
		Options: "-chdir=dir -var=text -var-file=load -state=load -target=text -backend-config=text -out=write -destroy",
		Subs: []program.Entry{
			{Names: "show", Operands: "path..."},
			{Names: "fmt", Options: "-check|-write:read...", Operands: "format..."}, // -write is given only to turn it off
		},
	},
	{
		Names: "pulumi", Operands: "text...",
		Options: "-C|--cwd=dir -s|--stack=text -m|--message=prose --preview-only:dry",
		Subs:    []program.Entry{{Names: "destroy|down|dn", Operands: "text..."}},
	},
	{Names: "cdk sam serverless|sls", Options: "--profile=text --region=text --stage=text -c|--context=text -a|--app=text"},
	{Names: "firebase", Options: "-P|--project=text --token=text --account=text -m|--message=prose --only=text --dry-run:dry"},
	{
		Names: "vercel|vc", Options: "-t|--token=text -S|--scope=text -Q|--global-config=text --cwd=dir -A|--local-config=read", Operands: "text...",
		Subs: []program.Entry{{Names: "env", Operands: "text...", Subs: []program.Entry{{Names: "pull", Options: "--environment=text --git-branch=text", Operands: "write", Run: pullSettings}}}},
	},
	{
		Names:   "netlify|ntl",
		Options: "--auth=text -s|--site=text -m|--message=prose --filter=text",
		Subs: []program.Entry{
			{Names: "env:import", Operands: "load"},
			{Names: "database|db", Options: "-q|--query=sql", Operands: "text..."},
		},
	},
	{
		Names: "wrangler", Options: "-c|--config=read -e|--env=text --cwd=dir --env-file=envfile --dry-run:dry",
		Subs: []program.Entry{
			{Names: "d1", Operands: "text...", Options: "--command=sql --file=text --output=write", Run: runD1},
			{Names: "r2", Operands: "text...", Subs: []program.Entry{{Names: "object", Operands: "text...", Subs: []program.Entry{
				{Names: "put", Options: "-f|--file=read", Operands: "text..."},
				{Names: "get", Options: "-f|--file=write", Operands: "text..."},
			}}}},
			{Names: "secret", Traits: effect.Consumes, Operands: "text...", Subs: []program.Entry{{Names: "bulk", Operands: "load"}}},
		},
	},
	{
		Names: "fly|flyctl", Options: "-a|--app=text -c|--config=read -t|--access-token=text -o|--org=text", Operands: "text...",
		Subs: []program.Entry{
			{Names: "secrets", Operands: "text...", Subs: []program.Entry{{Names: "import", Operands: "text...", Run: program.LoadsInput}}},
			{Names: "ssh console", Options: "-C|--command=away+bash", Operands: "text..."},
			{Names: "postgres|pg mpg", Operands: "text...", Subs: []program.Entry{{Names: "connect", Run: database.RunSQLClient}}},
		},
	},
	{
		Names: "heroku", Options: "-a|--app=text -r|--remote=text", Operands: "text...",
		Subs: []program.Entry{
			{Names: "run", Operands: "away+line"},
			{Names: "pg:psql psql data:pg:psql", Options: "-c|--command=sql -f|--file=text", Run: database.RunSQLClient},
			{Names: "redis:cli", Run: func(c *program.Call) { c.Query(effect.Redis, c.InputWord()) }},
		},
	},
	{
		Names: "railway", Operands: "text...",
		Options: "-s|--service=text -e|--environment=text",
		Subs: []program.Entry{
			{Names: "run", Operands: "command"},
			{Names: "ssh", Operands: "away+line"},
			{Names: "connect", Run: database.RunSQLClient},
			{Names: "api", Operands: "text...", Run: sendGraphQL},
		},
	},
	{
		Names: "supabase", Options: "--workdir=dir --project-ref=text --db-url=text --env-file=load --dry-run:dry", Operands: "text...",
		Subs: []program.Entry{{Names: "db", Operands: "text...", Subs: []program.Entry{
			{Names: "query", Options: "-f|--file=text -o|--output=text", Operands: "sql...", Run: database.RunSQLClient},
		}}, {Names: "status", Operands: "text...", Options: "-o|--output=text", Forms: &statusForms}},
	},
}

var statusForms = rewrite.Forms{Safer: func(s *rewrite.Stop) []rewrite.Offer {
	return rewrite.Offering("Show its addresses without its keys", []rewrite.Edit{rewrite.After(rewrite.LastWord(s.Command), "| grep URL")})
}}

// sendGraphQL follows the query in the first operand, or else in the input.
func sendGraphQL(c *program.Call) {
	network.Request(c, "POST", effect.Unknown, cmp.Or(c.Operand(0), c.Stdin))
}

// noteEmulator records whether aws is pointed at a stand-in on this machine, such as LocalStack.
func noteEmulator(c *program.Call) {
	endpoint := cmp.Or(c.ValueText("--endpoint-url"), c.Exported("AWS_ENDPOINT_URL"))
	if endpoint != "" && network.IsLocal(c, network.Host(endpoint)) {
		c.Traits |= effect.OnTestData
	}
}

// awsFiles loads the files that parameters name by URL.
func awsFiles(c *program.Call) {
	for _, w := range c.Words[1:] {
		for _, scheme := range [...]string{"file://", "fileb://"} {
			if _, name, ok := strings.Cut(w.Text, scheme); ok {
				c.Apply(program.RoleLoad, w.With(name))
			}
		}
	}
}

func awsCopy(c *program.Call) {
	if len(c.Operands) != 2 || c.Is(effect.DryRun) {
		return
	}
	from, to := c.Operands[0], c.Operands[1]
	mirrorAway(c, c.Has("--delete"))
	recursive := c.Sub[1] == "sync" || c.Has("--recursive")
	if recursive && !remote.IsPath(to.Text) {
		c.Apply(program.RoleChange, to)
		// One side is always a bucket, so after a local source comes a bucket, however it is spelled.
		if c.Has("--delete") && !c.Has("--exclude") && mayBeRemote(from.Text) {
			remote.DeleteExtraneous(c, files.Transfer{From: from, To: to}, paths.Tree{}, false)
		}
	} else {
		remote.CopyAcross(c, c.Operands, program.RoleText)
	}
	if remote.IsPath(from.Text) || from.Text == "-" {
		return
	}
	// The last filter that matches decides.
	files := paths.Tree{Links: true, Pick: func(e *paths.Entry) bool {
		for _, o := range slices.Backward(c.Options) {
			if (o.Is("--include") || o.Is("--exclude")) && pick.Match(o.Value.Text, e.Rel()) {
				return o.Is("--include")
			}
		}
		return true
	}}
	a := effect.Access{Op: effect.Read, Word: from}
	if recursive {
		a.Tree = &files
	}
	c.Record(a, true)
	if c.Sub[1] == "mv" {
		a.Op, a.Moved = effect.Delete, true
		c.Record(a, false)
	}
}

// runD1 knows that with --local, wrangler uses a database that it simulates.
// That is now the default, but older versions reach the hosted one.
func runD1(c *program.Call) {
	database.QueryFiles(c)
	if c.Has("--local") {
		c.Traits |= effect.OnTestData
	}
}

func googleCopy(c *program.Call) {
	remote.RunScp(c)
	mirrorAway(c, c.Has("--delete-unmatched-destination-objects"))
}

// mirrorAway records that a copy deletes what its source lacks, if it does so in a remote destination.
func mirrorAway(c *program.Call, deletes bool) {
	if deletes && len(c.Operands) > 1 && mayBeRemote(c.Operands[1].Text) {
		hazard.Add(&c.Hazards, hazard.DeletesAway)
	}
}

// mayBeRemote is [remote.IsPath] for a name whose start may not be known.
func mayBeRemote(name string) bool { return remote.IsPath(name) || effect.KnownPrefix(name) == "" }

// rcloneTransfer is a copy that also deletes: what the source lacks, or the source. With filters, it is not known what.
func rcloneTransfer(c *program.Call) {
	remote.CopyTreesAcross(c)
	mirrorAway(c, c.Sub[0] == "sync" && !c.Has("--backup-dir"))
	if len(c.Operands) != 2 || c.Has("--exclude", "--include", "--filter") {
		return
	}
	switch t, syncs := (files.Transfer{From: c.Operands[0], To: c.Operands[1]}), c.Sub[0] == "sync"; {
	case syncs && !mayBeRemote(t.To.Text):
		remote.DeleteExtraneous(c, t, paths.Tree{}, !remote.IsPath(t.From.Text))
	case !syncs && !mayBeRemote(t.From.Text):
		files.MoveAway(c, t.From)
	}
}

func rcloneDelete(c *program.Call) {
	for _, w := range c.Operands {
		if !remote.IsPath(w.Text) {
			c.Apply(program.RoleDelete|program.RoleTree, w)
		} else {
			hazard.Add(&c.Hazards, hazard.DeletesAway)
		}
	}
}

func planDestroy(s *rewrite.Stop) []rewrite.Offer {
	edits := rewrite.SwapWord(s.Command, "plan -destroy", "destroy")
	if edits != nil {
		edits = append(edits, rewrite.SwapFlag(s.Command, "-auto-approve", "")...)
	}
	return rewrite.Offering("Show the user what it would destroy, and leave the rest to them", edits)
}

// pullSettings writes .env.local where vercel env pull is given no file.
func pullSettings(c *program.Call) {
	if len(c.Operands) == 0 {
		c.Apply(program.RoleWrite, c.Words[0].With(".env.local"))
	}
}
