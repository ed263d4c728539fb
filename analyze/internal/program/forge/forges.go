// Package forge knows the clients of code hosts and issue trackers.
package forge

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/git"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/analyze/internal/program/remote"
)

const forgeMessage = "-t|--title=prose -b|--body=prose -F|--body-file=read "

// Programs talk to code hosts and issue trackers, and so carry much prose.
var Programs = []program.Entry{
	{
		Names: "gh", Operands: "text...", HelperVars: "GH_PAGER GH_EDITOR GH_BROWSER PAGER VISUAL EDITOR BROWSER",
		Options: "-R|--repo=text --hostname=text --json=text -q|--jq=prose --template=prose",
		Subs: []program.Entry{
			{
				Names: "pr issue discussion", Traits: effect.Consumes, First: postMessage, Operands: "text...",
				Options: forgeMessage + `--subject=prose --comment?=prose -S|--search=prose -l|--label=text -B|--base=text
					-H|--head=text --attach=read --dry-run:dry`,
				Subs: []program.Entry{
					{Names: "close reopen", Options: "-c|--comment=prose", Operands: "text..."},
					{Names: "checkout|co", Operands: "text...", Run: git.RunPull},
				},
			},
			{
				Names: "api", Traits: effect.Downloads | effect.Consumes, Run: runAPI,
				Options: `-X|--method=text -f|--raw-field=prose -F|--field=prose -H|--header=text --input=read -t=prose
					-p|--preview=text --cache=text`,
			},
			{
				Names: "release", Traits: effect.Consumes, Operands: "text...",
				Options: "-t|--title=prose -n|--notes=prose -F|--notes-file=read --target=text --notes-start-tag=text --discussion-category=text",
				Subs: []program.Entry{
					{Names: "create|new", Run: releaseAssets},
					{Names: "upload", Run: releaseAssets},
					{
						Names: "download", Operands: "text...", Traits: effect.Downloads,
						Options: "-O|--output=write -D|--dir=change -p|--pattern=text",
					},
				},
			},
			{
				Names: "gist", Traits: effect.Consumes, Options: "-d|--desc=prose -f|--filename=text -a|--add=read -r|--remove=text", Operands: "text...",
				Subs: []program.Entry{
					{Names: "create|new", Operands: "read...", Run: postFiles},
					{Names: "edit", Operands: "text read"},
					{Names: "view", Traits: effect.Downloads, Operands: "text..."},
				},
			},
			{
				Names: "secret variable", Traits: effect.Consumes, Operands: "text...",
				Options: "-b|--body=text -f|--env-file=load -e|--env=text -o|--org=text -a|--app=text",
			},
			{Names: "repo label", Options: "-d|--description=prose", Operands: "text..."},
			{
				Names: "codespace|cs", Options: "-c|--codespace=text -p|--profile=text", Operands: "text...",
				Subs: []program.Entry{{Names: "cp", Run: remote.CopyTreesAcross}, {Names: "ssh", Operands: "away+line"}},
			},
			{Names: "run", Options: "-D|--dir=change", Operands: "text..."},
			{Names: "workflow", Options: "-f|--raw-field=text -F|--field=text -r|--ref=text", Run: forgeFields},
			{Names: "search", Operands: "text prose..."},
			{Names: "auth", Traits: effect.Consumes, Options: "-h=text -u|--user=text -t|--show-token", Operands: "text..."},
			{Names: "ssh-key gpg-key", Options: "-t|--title=prose", Subs: []program.Entry{{Names: "add", Operands: "load"}}},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "glab", Operands: "text...", Options: "-R|--repo=text --hostname=text",
		Subs: []program.Entry{
			{Names: "mr issue", Options: "-t|--title=prose -d|--description=prose -m|--message=prose --search=prose", Operands: "text..."},
			{
				Names: "api", Traits: effect.Downloads | effect.Consumes, Run: runAPI,
				Options: "-X|--method=text -f|--raw-field=prose -F|--field=prose -H|--header=text --input=read",
			},
			{
				Names:   "release",
				Options: "-n|--name=prose -N|--notes=prose -F|--notes-file=read -r|--ref=text",
				Subs:    []program.Entry{{Names: "create upload", Run: releaseAssets}},
			},
			{Names: "snippet", Options: "-t|--title=prose -d|--description=prose -f|--filename=text"},
		},
	},
	{
		Names: "bd", Traits: effect.Consumes, Operands: "prose...",
		Options: `--title=prose -d|--description=prose --notes|--append-notes=prose --design=prose --acceptance=prose -r|--reason=prose
			-f|--file|--body-file=read -i|--input=read -o|--output=write`,
	},
}

// runAPI follows a request to the code host. Only its GraphQL endpoint takes code: any other field is data.
func runAPI(c *program.Call) {
	forgeFields(c)
	for _, field := range c.AllValues("--field", "--raw-field") {
		c.Send(field)
	}
	if len(c.Operands) == 0 {
		return
	}
	var bodies []string
	if c.Operands[0].Text == "graphql" {
		bodies = network.Bodies(c, c.AllValues("--field", "--raw-field"))
		if file, ok := c.Value("--input"); ok {
			bodies = append(bodies, c.Contents([]effect.Word{file}))
		}
	}
	network.Request(c, c.ValueText("--method"), effect.Unknown+"/"+c.Operands[0].Text, bodies...)
}

func forgeFields(c *program.Call) {
	for field := range c.Values("--field") {
		network.ReadAfter(c, field, "=@")
	}
}

// releaseAssets reads the operands after the tag, each "file" or "file#label".
func releaseAssets(c *program.Call) {
	for _, asset := range c.OperandsFrom(1) {
		name, _, _ := strings.Cut(asset.Text, "#")
		c.Read(asset.With(name))
	}
}

// postMessage records the body of an issue, a request or a comment as sent.
func postMessage(c *program.Call) {
	for body := range c.Values("--body") {
		c.Send(body)
	}
	for file := range c.Values("--body-file") {
		c.SendFile(file.Text)
	}
}

func postFiles(c *program.Call) {
	if len(c.Operands) == 0 {
		program.SendInput(c)
	}
	for _, file := range c.Operands {
		c.SendFile(file.Text)
	}
}
