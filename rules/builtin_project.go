package rules

import "github.com/bulkhead/bulkhead/rules/internal/form"

var projectRules = []rule{{
	id:     "publish-package",
	ask:    true,
	reason: "what is published to a registry, or taken from it, cannot be undone",
	advice: "Check the package with a dry run, and let the user publish it.",
	forms: []form.Form{
		{Program: "npm|pnpm|yarn|bun|lerna|changeset|changesets|deno|jsr|vsce|ovsx|uv|poetry|pdm|hatch|flit|rye|maturin", Sub: "publish|unpublish"},
		{Program: "npm", Sub: "pub|publ|publi|publis"},
		{Program: "yarn", Sub: "npm publish"},
		{Program: "cargo", Sub: "publish|yank", Unless: "-n"},
		{Program: "semantic-release|release-it|np", Unless: "-d|--preview|--changelog|--release-version|-v|-h"},
		{Program: "goreleaser", Verbs: "release unless --snapshot --skip=*publish* --skip-publish"},
		{Program: "twine", Sub: "upload"},
		{Program: "gem|nuget", Sub: "push|yank"},
		{Program: "dotnet", Sub: "nuget push"},
		{Program: "mvn|mvnw", Operands: "deploy"},
		{Program: "gradle|gradlew", Operands: "publish|*:publish|publishPlugins|publishToSonatype|publishToMavenCentral"},
		{Program: "dart|flutter", Sub: "pub publish", Unless: "-n"},
		{Program: "mix", Sub: "hex.publish"},
		{Program: "pod", Sub: "trunk push"},
	},
	match: []string{"npm publish --access public", "pnpm -r publish", "cargo publish", "python3 -m twine upload dist/app.whl", "gem push app.gem"},
	pass:  []string{"npm publish --dry-run", "npm pack", "npm view publish", "dotnet publish", "gradle publishToMavenLocal"},
}, {
	id:     "remove-containers",
	ask:    true,
	reason: "it removes containers, virtual machines or volumes, with the data in them",
	advice: "Only stop them, which keeps their data, and leave the clearing up to the user.",
	forms: []form.Form{
		{Program: "docker|podman|nerdctl|finch", Verbs: `rm, container|volume|pod rm|remove|prune, system prune|reset, machine rm|reset,
			compose rm, compose down -v|--volumes`},
		{Program: "docker-compose|podman-compose", Verbs: "rm, down -v|--volumes"},
		{Program: "minikube|colima|limactl|multipass|lxc|incus|orb|orbctl", Verbs: "delete"},
		{Program: "vagrant|qm|pct", Verbs: "destroy"},
		{Program: "virsh", Verbs: "undefine|vol-delete|vol-wipe|pool-delete"},
	},
	match: []string{"docker rm -f web", "docker volume prune", "podman system prune -a", "docker compose -f dev.yml down -v"},
	pass:  []string{"docker run --rm alpine true", "docker stop web", "docker compose down"},
}}
