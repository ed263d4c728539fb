package rules

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

const deleteResourceAdvice = "Tell the user what should be deleted, and let them do it."

var cloudRules = []rule{{
	id:     "aws-delete",
	reason: "it deletes resources or data in AWS",
	advice: deleteResourceAdvice,
	forms: []form{
		{program: "aws", sub: "* delete-*|batch-delete-*|terminate-*|purge-*|deregister-*|schedule-key-deletion", unless: "help delete-message*|delete-tags"},
		{program: "aws", sub: "s3 rm", flags: "--recursive"},
		{program: "aws", sub: "s3 rb", unless: "help"},
	},
	match: []string{"aws --profile prod ec2 terminate-instances --instance-ids i-1", "aws s3 rm s3://assets --recursive", "aws s3 rb s3://assets"},
	pass:  []string{"aws s3 ls", "aws s3 cp delete-me.txt s3://assets", "aws s3 rm s3://assets --recursive --dryrun", "aws rds delete-db-instance help"},
}, {
	id:     "gcloud-delete",
	reason: "it deletes resources or data in Google Cloud",
	advice: deleteResourceAdvice,
	forms: []form{
		{program: "gcloud", sub: "** delete|destroy", unless: "help config read -h"},
		{program: "gcloud", sub: "storage rm", flags: "-r|-R|--recursive"},
		{program: "gsutil", sub: "rm", flags: "-r|-R"},
		{program: "gsutil", sub: "rb"},
		{program: "bq", sub: "rm"},
	},
	match: []string{"gcloud projects delete shop", "gcloud beta compute instances delete web", "gsutil -m rm -r gs://assets"},
	pass:  []string{"gcloud compute instances list", "gcloud help projects delete", "gcloud config configurations delete old"},
}, {
	id:     "azure-delete",
	reason: "it deletes resources or data in Azure",
	advice: deleteResourceAdvice,
	forms: []form{
		{program: "az", sub: "** delete|delete-batch|purge", unless: "-h"},
		{program: "azd", sub: "down"},
	},
	match: []string{"az group delete -n shop --yes", "az storage blob delete-batch -s assets"},
	pass:  []string{"az group list", "az group delete --help"},
}, {
	id:     "hosting-delete",
	reason: "it deletes a hosted site, service or store",
	advice: deleteResourceAdvice,
	forms: []form{
		{program: "firebase", sub: "*:delete|database:remove|hosting:disable|*:destroy"},
		{program: "vercel", sub: "rm|remove"},
		{program: "vercel", sub: "project|projects|domain|domains|dns|env|alias|certs rm|remove"},
		{program: "netlify|ntl", sub: "*:delete"},
		{program: "wrangler", sub: "** delete"},
		{program: "heroku", sub: "destroy|*:destroy|apps:delete|pg:reset"},
		{program: "fly|flyctl", sub: "** destroy"},
		{program: "fly|flyctl", sub: "apps|volumes|volume|vol delete|rm|remove"},
		{program: "doctl", sub: "** delete|rm"},
		{program: "supabase", sub: "projects|branches|functions delete"},
		{program: "railway", sub: "delete"},
	},
	match: []string{
		"firebase firestore:delete --all-collections", "vercel remove shop --yes", "netlify sites:delete",
		"npx wrangler r2 bucket delete assets", "heroku apps:destroy shop",
	},
	pass: []string{"firebase deploy", "vercel env ls", "wrangler r2 bucket list", "wrangler delete --dry-run"},
}, {
	id:     "infrastructure-destroy",
	reason: "it destroys all the infrastructure that the configuration manages",
	advice: "Show the user the plan, as terraform plan -destroy prints it, and let them apply it.",
	forms: []form{
		{program: "terraform|tofu|terragrunt", sub: "destroy", unless: "-help"},
		{program: "terraform|tofu|terragrunt", sub: "apply", flags: "-destroy|--destroy", unless: "-destroy=false"},
		{program: "terragrunt", sub: "run|run-all destroy"},
		{program: "pulumi", sub: "destroy|down", unless: "--preview-only"},
		{program: "cdk|cdktf", sub: "destroy"},
		{program: "serverless|sls|sst", sub: "remove"},
		{program: "sam|amplify|eksctl", sub: "delete"},
	},
	match: []string{"terraform -chdir=infra destroy -auto-approve", "tofu apply -destroy", "pulumi destroy", "npx cdk destroy"},
	pass:  []string{"terraform plan -destroy", "terraform apply", "pulumi destroy --preview-only"},
}, {
	id:     "namespace-delete",
	reason: "deleting a namespace deletes everything in it",
	advice: "Delete only the objects that you made, by name.",
	forms:  []form{{program: "kubectl|oc", sub: "delete", test: namesNamespace}},
	match:  []string{"kubectl delete namespace shop", "kubectl --context prod delete ns/shop"},
	pass:   []string{"kubectl get ns", "kubectl delete pod web --namespace shop", "kubectl delete ns shop --dry-run=client"},
}, {
	id:     "repository-delete",
	reason: "it deletes a repository, with its issues and history",
	advice: deleteResourceAdvice,
	forms: []form{
		{program: "gh", sub: "repo delete"},
		{program: "glab", sub: "repo|project delete"},
		{program: "gh", sub: "api repos/*/*|/repos/*/*", flags: "-X=DELETE|--method=DELETE", unless: "repos/*/*/?*|/repos/*/*/?*"},
	},
	match: []string{"gh repo delete ada/shop --yes", "gh api -X DELETE repos/ada/shop"},
	pass:  []string{"gh repo view", "gh api -X DELETE repos/ada/shop/issues/comments/7"},
}, {
	id:     "cluster-delete",
	ask:    true,
	reason: "it removes objects from a cluster",
	advice: "See what would go with --dry-run, and show the user.",
	forms: []form{
		{program: "kubectl|oc", sub: "delete", test: func(c *effect.Command) bool { return !namesNamespace(c) }},
		{program: "helm", sub: "uninstall|un|delete|del"},
		{program: "helmfile", sub: "destroy"},
	},
	match: []string{"kubectl -n shop delete deployment web", "kubectl delete -f app.yaml", "helm uninstall web"},
	pass:  []string{"kubectl get pods", "kubectl delete pod web --dry-run=server", "kubectl auth can-i delete pods"},
}}

// namesNamespace reports whether a namespace is among the kinds that kubectl delete
// is given, either as "KIND,KIND NAME…" or as "KIND/NAME…".
func namesNamespace(c *effect.Command) bool {
	first := true
	for _, w := range c.Operands {
		kinds, _, named := strings.Cut(strings.ToLower(w.Text), "/")
		if kinds == "delete" || !first && !named {
			continue
		}
		first = mayBeValue(c, &w)
		for kind := range strings.SplitSeq(kinds, ",") {
			if anyOf("ns|namespace|namespaces", kind) || c.Name == "oc" && anyOf("project|projects", kind) {
				return true
			}
		}
	}
	return false
}
