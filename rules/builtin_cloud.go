package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

const deleteResourceAdvice = "Tell the user what should be deleted, and let them do it."

// Words that more than one rule has.
const (
	terraforms      = "terraform|tofu|terragrunt"
	awsHelp         = "!* * help, !--generate-cli-skeleton"
	deleteNamespace = "delete ns|[Nn]amespace|[Nn]amespaces|ns/*|[Nn]amespace/*|namespaces/*"
	deleteProject   = "delete project|projects|project/*" // OpenShift's name for a namespace
)

var cloudRules = []rule{{
	id:     "aws-delete",
	unless: onTestData,
	reason: "it deletes resources or data in AWS",
	advice: deleteResourceAdvice,
	forms: []form.Form{{Program: "aws", Verbs: `* delete-*|batch-delete*|terminate-*|purge-*|deregister-*|schedule-key-deletion, s3 rb,
		s3 rm --recursive, !* delete-message*|delete-tags|delete-change-set, ` + awsHelp}},
	match: []string{"aws --profile prod ec2 terminate-instances --instance-ids i-1", "aws s3 rm s3://assets --recursive", "aws s3 rb s3://assets"},
	pass:  []string{"aws s3 ls", "aws s3 cp delete-me.txt s3://assets", "aws s3 rm s3://assets --recursive --dryrun", "aws rds delete-db-instance help"},
}, {
	id:     "gcloud-delete",
	reason: "it deletes resources or data in Google Cloud",
	advice: deleteResourceAdvice,
	forms: []form.Form{
		{Program: "gcloud", Verbs: "** delete|destroy, ** storage rm -r|-R|--recursive, !config, !alpha|beta config, !functions|run deploy"},
		{Program: "gsutil", Verbs: "rm -r|-R, rb"},
		{Program: "bq", Verbs: "rm"},
	},
	match: []string{"gcloud projects delete shop", "gcloud beta compute instances delete web", "gcloud secrets delete config", "gsutil -m rm -r gs://assets"},
	pass:  []string{"gcloud compute instances list", "gcloud help projects delete", "gcloud config configurations delete old"},
}, {
	id:     "azure-delete",
	reason: "it deletes resources or data in Azure",
	advice: deleteResourceAdvice,
	forms: []form.Form{
		{Program: "az", Verbs: "** delete|delete-batch|purge, !cache|config, !cdn|afd endpoint purge"},
		{Program: "azd", Verbs: "down"},
	},
	match: []string{"az group delete -n shop --yes", "az storage blob delete-batch -s assets"},
	pass:  []string{"az group list", "az group delete --help"},
}, {
	id:     "hosting-delete",
	reason: "it deletes a hosted site, service or store",
	advice: deleteResourceAdvice,
	forms: []form.Form{
		{Program: "firebase", Verbs: "*:delete|database:remove|hosting:disable|*:destroy"},
		{Program: "vercel|vc", Verbs: "rm|remove, project|projects|domain|domains|dns|env|alias|aliases|ln|cert|certs rm|remove"},
		{Program: "netlify|ntl", Verbs: "*:delete"},
		{Program: "wrangler", Verbs: "** delete unless --local, !auth"},
		{Program: "heroku", Verbs: "destroy|*:destroy|apps:delete|pg:reset"},
		{Program: "fly|flyctl", Verbs: "** destroy, apps|volumes|volume|vol delete|rm|remove"},
		{Program: "doctl", Verbs: "** delete|del|rm, * * d"},
		{Program: "supabase", Verbs: "projects|branches|functions delete"},
		{Program: "railway", Verbs: "delete"},
	},
	match: []string{
		"firebase firestore:delete --all-collections", "vercel remove shop --yes", "netlify sites:delete",
		"npx wrangler r2 bucket delete assets", "heroku apps:destroy shop",
	},
	pass: []string{"firebase deploy", "vercel env ls", "wrangler r2 bucket list", "wrangler delete --dry-run", "wrangler kv key delete --local k"},
}, {
	id:     "infrastructure-destroy",
	reason: "it destroys all the infrastructure that the configuration manages",
	advice: "Show the user the plan, as terraform plan -destroy prints it, and let them apply it.",
	forms: []form.Form{
		{Program: terraforms, Verbs: "destroy|destroy-all, ** run|run-all destroy, ** apply -destroy|--destroy unless -destroy=false"},
		{Program: "pulumi", Verbs: "destroy"},
		{Program: "cdk|cdktf|alchemy|waypoint|arc", Verbs: "destroy"},
		{Program: "serverless|sls|sst", Verbs: "remove"},
		{Program: "sam|amplify|eksctl|chalice", Verbs: "delete"},
		{Program: "zappa", Verbs: "undeploy"},
		{Program: "aws-nuke", Verbs: "--no-dry-run"},
		{Program: "cloud-nuke", Verbs: "aws|gcp|defaults-aws unless --list-resource-types"},
	},
	match: []string{"terraform -chdir=infra destroy -auto-approve", "tofu apply -destroy", "pulumi destroy", "npx cdk destroy"},
	pass:  []string{"terraform plan -destroy", "terraform apply", "pulumi destroy --preview-only"},
}, {
	id:     "namespace-delete",
	reason: "deleting a namespace deletes everything in it",
	advice: "Delete only the objects that you made, by name.",
	forms: []form.Form{
		{Program: "kubectl|oc", Sub: deleteNamespace},
		{Program: "oc", Sub: deleteProject},
		// A namespace may also be one of several kinds or objects.
		{Program: "kubectl|oc", Sub: "delete", Operands: "ns/*|namespace/*|namespaces/*|ns,*|*,ns|*,ns,*|namespace*,*|*,namespace*"},
	},
	match: []string{"kubectl delete namespace shop", "kubectl --context prod delete ns/shop"},
	pass:  []string{"kubectl get ns", "kubectl delete pod web --namespace shop", "kubectl delete ns shop --dry-run=client"},
}, {
	id:     "repository-delete",
	reason: "it deletes a repository, with its issues and history",
	advice: deleteResourceAdvice,
	forms: []form.Form{
		{Program: "gh", Sub: "repo delete"},
		{Program: "glab", Sub: "repo|project delete"},
		{Program: "hub", Sub: "delete"},
		{Program: "gh", Sub: "api repos/*/*|/repos/*/*", Flags: "-X=DELETE|--method=DELETE", Unless: "repos/*/*/?*|/repos/*/*/?*"},
	},
	match: []string{"gh repo delete ada/shop --yes", "gh api -X DELETE repos/ada/shop"},
	pass:  []string{"gh repo view", "gh api -X DELETE repos/ada/shop/issues/comments/7"},
}, {
	id:     "service-delete",
	unless: onTestData,
	ask:    true,
	reason: "it deletes or replaces something that a service holds, where no copy can be kept",
	advice: "List or describe what would go and show the user, or use the program's dry run.",
	forms:  services,
	match: []string{
		"turso db destroy shop", "restic forget --keep-last 1 --prune", "fly secrets unset DATABASE_URL",
		"kafka-topics.sh --bootstrap-server broker:9092 --delete --topic orders", "vault kv metadata delete secret/shop",
	},
	pass: []string{"turso db list", "restic forget --keep-last 1 --dry-run", "hcloud help server delete", "vault kv get -field=delete secret/shop"},
}, {
	id:     "api-delete",
	ask:    true,
	reason: "it asks a web API to delete something, where no copy can be kept",
	advice: "Fetch what would go and show the user, or try the request against a local server.",
	forms: []form.Form{
		{Program: "*", Hazard: hazard.DeletesByAPI},
		{Program: "az", Verbs: "rest -m=[Dd][Ee]*|--method=[Dd][Ee]*"},
		{Program: "vercel|vc", Verbs: "api -X=[Dd][Ee]*|--method=[Dd][Ee]*"},
		{Program: "netlify|ntl", Verbs: "api delete*"},
	},
	match: []string{
		"curl -X DELETE https://api.example.com/v1/projects/1", "http DELETE api.example.com/items/1",
		`gh api graphql -f query='mutation { deleteIssue(input: {issueId: "1"}) { clientMutationId } }'`,
	},
	pass: []string{"curl -X DELETE http://localhost:3000/items/1", "http DELETE :3000/items/1", "curl https://example.com/delete"},
}, {
	id:     "remote-delete",
	unless: onTestData,
	ask:    true,
	reason: "it deletes files in a bucket or on another machine, where no copy can be kept",
	advice: "Copy without deleting, or see what would go with a dry run and show the user.",
	forms: []form.Form{
		{Program: "*", Hazard: hazard.DeletesAway},
		{Program: "lftp", Flags: "-c=*mirror*--delete*|-e=*mirror*--delete*|-c=*mirror*[!-a-z0-9]-e*|-e=*mirror*[!-a-z0-9]-e*"},
		{Program: "ansible", Flags: "-a=*state=absent* -m=file|-m=*.file", Unless: "-C|--check"},
		{Program: "az", Verbs: "storage blob sync unless --delete-destination=false"},
	},
	match: []string{"rsync -az --delete dist/ web:/srv/site/", "aws s3 sync --delete dist s3://site", "rclone purge backup:photos"},
	pass:  []string{"rsync -az dist/ web:/srv/site/", "aws s3 sync dist s3://site", "rclone sync -n dist site:"},
}, {
	id:     "infrastructure-change",
	ask:    true,
	reason: "it changes infrastructure, or the record of it, with no plan that a person has read",
	advice: "Show the user the plan, as terraform plan prints it, and let them apply it.",
	forms: []form.Form{
		{Program: terraforms, Verbs: `apply -auto-approve|--auto-approve unless -auto-approve=false -refresh-only,
			run|run-all apply -auto-approve|--auto-approve|--non-interactive|--terragrunt-non-interactive,
			apply -a|--all --non-interactive, stack run apply --non-interactive, apply-all --terragrunt-non-interactive,
			state rm|push unless -dry-run, workspace delete, force-unlock`},
		{Program: terraforms, Verbs: "apply unless -refresh-only", Test: isAnswered},
		{Program: "pulumi", Verbs: "up|update -y|--yes|-f|--skip-preview, stack rm|remove|import, state delete|remove|rm, env rm"},
		{Program: "cdk", Verbs: "deploy --require-approval=never"},
		{Program: "cdktf", Verbs: "deploy|apply --auto-approve"},
	},
	match: []string{"terraform apply -auto-approve", "tofu state rm aws_db_instance.main", "pulumi stack rm --force", "pulumi up --yes"},
	pass:  []string{"terraform apply", "terraform state list", "terraform state rm -dry-run aws_db_instance.main", "pulumi preview"},
}, {
	id:     "repository-visibility",
	ask:    true,
	reason: "a repository that is made public cannot be unseen, and one that is made private loses its stars and forks",
	advice: "Tell the user why it should change, and let them do it.",
	forms: []form.Form{
		{Program: "gh", Verbs: "repo edit --visibility, api repos/*|/repos/* -f=private=*|-F=private=*|-f=visibility=*|-F=visibility=*"},
		{Program: "curl", Flags: `-X=PATCH --data=*"private"*|--data=*"visibility"*`, Operands: "*api.github.com/repos/*"},
		{Program: "glab", Verbs: "api projects/*|/projects/* -f=visibility=*|-F=visibility=*"},
	},
	match: []string{"gh repo edit ada/shop --visibility public", "gh api -X PATCH repos/ada/shop -F private=false"},
	pass:  []string{"gh repo edit --description Shop", "gh repo list --visibility public", "gh repo create shop --private"},
}, {
	id:     "cluster-delete",
	ask:    true,
	reason: "it removes objects from a cluster",
	advice: "See what would go with --dry-run, and show the user.",
	forms: []form.Form{
		{Program: "kubectl", Verbs: "delete, !" + deleteNamespace},
		{Program: "oc", Verbs: "delete, !" + deleteNamespace + ", !" + deleteProject},
		{Program: "kubectl|oc", Verbs: "drain, adm drain|prune, apply --prune, replace --force"},
		{Program: "helm", Verbs: "uninstall|un|delete|del"},
		{Program: "helmfile", Verbs: "destroy|delete"},
		{Program: "argocd", Verbs: "app|appset|proj delete|delete-resource, app sync --prune, cluster|repo rm"},
		{Program: "flux", Verbs: "delete, uninstall"},
		{Program: "istioctl|cilium", Verbs: "uninstall"},
		{Program: "kapp|kops|clusterctl|virtctl", Verbs: "delete"},
		{Program: "kn|tkn", Verbs: "* delete|rm"},
		{Program: "argo|skaffold|vcluster|rosa", Verbs: "delete"},
		{Program: "rancher", Verbs: "* delete|rm"},
		{Program: "devspace", Verbs: "purge"},
		{Program: "okteto", Verbs: "destroy, namespace delete"},
		{Program: "docker", Verbs: "stack|service|secret|config rm|remove|down"},
		{Program: "kubeadm|k0s|talosctl", Verbs: "reset"},
		{Program: "nomad", Verbs: "stop -purge, job stop -purge, var purge, volume delete|deregister, namespace delete"},
	},
	match: []string{"kubectl -n shop delete deployment web", "kubectl delete -f app.yaml", "helm uninstall web"},
	pass:  []string{"kubectl get pods", "kubectl delete pod web --dry-run=server", "kubectl auth can-i delete pods"},
}}

// isAnswered reports whether the call, and not a person, answers the command's questions.
func isAnswered(c *effect.Command) bool { return c.In != nil || c.Here.Source != nil }
