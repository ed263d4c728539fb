// Package container knows Docker, Kubernetes and their like.
package container

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/remote"
)

const (
	containerExec = "-e|--env=env --env-file=envfile -u|--user=text -w|--workdir=text --detach-keys=text --index=text "
	containerRun  = containerExec + `-v|--volume=text --mount=text --entrypoint=text --name=text -p|--publish=text -l|--label=text
		--label-file=read --cidfile=write -a|--attach=text -c|--cpu-shares=text -h|--hostname=text -m|--memory=text
		--network|--net|--network-alias|--ip|--ip6|--mac-address|--add-host|--dns|--dns-search|--dns-option|--link|--expose=text
		--platform|--pull|--restart|--runtime|--pod|--arch|--isolation|--stop-signal|--stop-timeout|--annotation|--secret=text
		--cap-add|--cap-drop|--security-opt|--device|--gpus|--group-add|--ipc|--pid|--uts|--userns|--cgroupns|--cgroup-parent=text
		--cpus|--cpuset-cpus|--cpu-period|--cpu-quota|--memory-swap|--memory-reservation|--shm-size|--pids-limit|--ulimit|--sysctl=text
		--tmpfs|--volumes-from|--volume-driver|--storage-opt|--log-driver|--log-opt|--oom-score-adj=text
		--health-cmd|--health-interval|--health-retries|--health-timeout|--health-start-period|--health-start-interval=text
		--blkio-weight|--blkio-weight-device|--cpu-count|--cpu-percent|--cpu-rt-period|--cpu-rt-runtime|--cpuset-mems=text
		--device-cgroup-rule|--device-read-bps|--device-read-iops|--device-write-bps|--device-write-iops|--domainname=text
		--io-maxbandwidth|--io-maxiops|--kernel-memory|--link-local-ip|--memory-swappiness=text`
	containerBuild = `-f|--file=read -t|--tag=text --build-arg=text --target=text --platform=text --secret=text --ssh=text
		--label=text --cache-from=text --cache-to=text -o|--output=text --iidfile|--metadata-file=write`
	composeOptions = `-f|--file=read -p|--project-name=text --profile=text --env-file=envfile --project-directory=text
		--ansi=text --progress=text --parallel=text --dry-run:dry`
	kubeOptions = `-n|--namespace=text --context|--kube-context=text --kubeconfig=load --cluster=text --user=text --as=text --token=text
		-l|--selector=text -o|--output=text --dry-run?=text:dry `
)

// Programs build and run containers, here or in a cluster.
var Programs = []program.Entry{
	{
		Names: "docker podman nerdctl finch", Style: program.Scoped, Operands: "text...",
		Options: "-H|--host=text -c|--context|--connection=text -l|--log-level=text --config=load --tlscacert|--tlscert|--tlskey=load",
		Subs: []program.Entry{
			{Names: "run create", Options: containerRun, Style: program.Ordered, Run: runContainer},
			{Names: "exec", Options: containerExec, Style: program.Ordered, Operands: "text away+command"},
			{Names: "cp", Run: remote.CopyTreesAcross},
			{Names: "container", Operands: "text...", Subs: []program.Entry{
				{Names: "run create", Options: containerRun, Style: program.Ordered, Run: runContainer},
				{Names: "exec", Options: containerExec, Style: program.Ordered, Operands: "text away+command"},
				{Names: "cp", Run: remote.CopyTreesAcross},
				{Names: "rm|remove", Operands: "text..."},
			}},
			{Names: "build buildx builder", Options: containerBuild, Run: buildSecrets},
			{Names: "compose", Options: composeOptions, Style: program.Scoped, Operands: "text...", Subs: composeCommands},
			{Names: "volume", Operands: "text...", Subs: []program.Entry{{Names: "rm|remove", Operands: "text..."}}},
			{Names: "login", Traits: effect.Consumes, Options: "-u|--username=text -p|--password=text", Operands: "text..."},
			{Names: "save export", Options: "-o|--output=write", Operands: "text..."},
			{Names: "load import", Options: "-i|--input=read"},
			{Names: "config", Traits: effect.Consumes, Operands: "text text read"},
			{Names: "secret", Traits: effect.Consumes, Operands: "text text load"},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{Names: "docker-compose podman-compose", Options: composeOptions, Style: program.Scoped, Operands: "text...", Subs: composeCommands},
	{
		Names: "kubectl|kubecolor oc", HelperVars: "KUBE_EDITOR KUBECTL_EXTERNAL_DIFF EDITOR", Operands: "text...",
		Options: kubeOptions + `-s|--server=text --request-timeout=text -f|--filename=read -k|--kustomize=text -c|--container=text
			--certificate-authority|--client-certificate|--client-key|--cert|--key=load --field-selector=text --grace-period=text --timeout=text
			-p|--patch=text --patch-file=read --type=text --raw?=text -v|--v=text --vmodule=text --as-group=text --as-uid=text --cache-dir|--kuberc=text
			--username=text --password=text --tls-server-name=text --profile=text --profile-output=write --pod-running-timeout=text --retries=text`,
		Subs: []program.Entry{
			{Names: "exec rsh", Operands: "text away+command"},
			{Names: "run debug", Run: program.ExecAwayAfterDashes},
			{Names: "logs", Options: "-f|--follow -p|--previous", Operands: "text..."},
			{Names: "cp", Run: remote.CopyTreesAcross},
			{Names: "apply replace", Traits: effect.Consumes, Operands: "text..."},
			{Names: "create", Traits: effect.Consumes, Options: "--from-file|--from-env-file=text --from-literal=text", Run: kubeCreate},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "helm", Operands: "text...",
		Options: kubeOptions + `-f|--values=read --set|--set-string|--set-json|--set-literal=text --output-dir=change --set-file=path --version=text
			--ca-file|--cert-file|--key-file|--kube-ca-file|--keyring=load --kube-apiserver|--kube-token|--kube-tls-server-name=text
			--kube-as-user|--kube-as-group=text --content-cache|--color|--registry-config|--repository-config|--repository-cache=text --burst-limit|--qps=text`,
		Subs: []program.Entry{
			{Names: "uninstall|delete|del|un", Operands: "text..."},
			{Names: "completion", Traits: effect.SetsUpEnv, Operands: "text..."},
		},
	},
	{
		Names: "vagrant", Operands: "text...",
		Subs: []program.Entry{{Names: "ssh", Options: "-c|--command=away+bash", Operands: "text..."}, {Names: "upload", Operands: "read+tree"}},
	},
}

var composeCommands = []program.Entry{
	{Names: "run", Options: containerRun + " --env-from-file=envfile", Style: program.Ordered, Run: runContainer},
	{Names: "exec", Options: containerExec, Style: program.Ordered, Operands: "text away+command"},
	{Names: "cp", Options: "--index=text", Run: remote.CopyTreesAcross},
	{Names: "down", Options: "-v|--volumes --rmi=text -t|--timeout=text --dry-run:dry", Operands: "text..."},
	{Names: "rm", Options: "-v|--volumes -f|--force --dry-run:dry", Operands: "text..."},
	{Names: "config convert", Options: "-o|--output=write -q|--quiet --format=text --hash=text", Forms: &composeConfigForms, Run: composeConfig},
	{Names: "up logs ps build pull push start stop restart kill", Operands: "text..."},
}

// keyValue returns the value of one of the keys in a list such as "type=bind,src=x".
func keyValue(list, keys string) string {
	for pair := range strings.SplitSeq(list, ",") {
		if key, value, _ := strings.Cut(pair, "="); program.HasField(keys, key) {
			return value
		}
	}
	return ""
}

func buildSecrets(c *program.Call) {
	for secret := range c.Values("--secret") {
		c.Apply(program.RoleLoad, secret.With(keyValue(secret.Text, "src source")))
	}
}

// kubeCreate loads the files of a secret, and may print the result.
func kubeCreate(c *program.Call) {
	if c.Has("--output") {
		c.Traits |= effect.PrintsLoads
	}
	for file := range c.Values("--from-file") {
		c.Apply(program.RoleLoad, file.With(file.Text[strings.IndexByte(file.Text, '=')+1:]))
	}
}
