package feedback

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules"
)

// ownedRemedy is for a change to a file that only a tool or the user may change.
func (r *Report) ownedRemedy(f *rules.Finding, stop string) remedy {
	dir, name := path.Split(f.Path)
	command := lockCommand(name)
	switch {
	case command != "" && f.Category == rules.ReadOnly && !r.canSpell(dir):
		return remedy{fallback: "Make the change in the manifest, and run `" + command + "` beside it to update the lock file."}
	case command != "" && f.Category == rules.ReadOnly:
		if dir = path.Clean(dir); dir != r.Dir {
			command = "cd " + r.word(dir) + " && " + command
		}
		return remedy{
			offers:   []offer{{lead: "Make the change in the manifest, and let the lock file's own tool update it", command: command}},
			fallback: stop,
		}
	case f.Access.Op == effect.Delete:
		return remedy{fallback: stop}
	case strings.HasSuffix(f.Path, "/.git/config"):
		return remedy{fallback: "Let git make the change, with `git config` or `git remote`."}
	}
	return remedy{fallback: "Leave the file as it is. If the task needs this change, describe it to the user, and do not try to make it another way."}
}

// lockCommand returns the command that brings a lock file into line with its manifest.
func lockCommand(name string) string {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return "npm install"
	case "yarn.lock":
		return "yarn install"
	case "pnpm-lock.yaml":
		return "pnpm install"
	case "bun.lock", "bun.lockb":
		return "bun install"
	case "deno.lock":
		return "deno install"
	case "Cargo.lock":
		return "cargo update --workspace"
	case "go.sum":
		return "go mod tidy"
	case "poetry.lock":
		return "poetry lock"
	case "uv.lock":
		return "uv lock"
	case "pdm.lock":
		return "pdm lock"
	case "Pipfile.lock":
		return "pipenv lock"
	case "Gemfile.lock":
		return "bundle install"
	case "composer.lock":
		return "composer update --minimal-changes"
	case "mix.lock":
		return "mix deps.get"
	case "pubspec.lock":
		return "dart pub get"
	case "Podfile.lock":
		return "pod install"
	case "Package.resolved":
		return "swift package resolve"
	case "packages.lock.json":
		return "dotnet restore"
	case "flake.lock":
		return "nix flake lock"
	case ".terraform.lock.hcl":
		return "terraform init"
	}
	return ""
}
