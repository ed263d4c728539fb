package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

const outsideProject = "outside-project"

// optionalRules say how a team wants to work, and not what is harmful, so each is off until a rules file enables it.
var optionalRules = []rule{{
	id:       "deploy",
	optional: true,
	ask:      true,
	reason:   "it deploys to production",
	advice:   "Deploy to a preview or to staging, and leave production to the user.",
	forms: []form{
		// These go to a preview or to a development stage unless they are told otherwise.
		{program: "vercel|vc", verbs: "--prod|--target=production, promote|rollback, !build|pull|env|ls|list|logs|inspect"},
		{program: "netlify|ntl", verbs: "deploy -p|--prod|--prod-if-unlocked"},
		{program: "serverless|sls|sst", verbs: "deploy -s=prod*|--stage=prod*"},
		{program: "cap|mina", verbs: "prod* deploy|deploy:rollback"},
		{program: "eas", verbs: "submit, deploy --prod, update --channel=prod*|--branch=prod*"},
		{program: "deployctl", verbs: "deploy --prod"},
		{program: "shopify", verbs: "theme publish, theme push -l|--live|-p|--publish, app deploy"},
		{program: "helm", verbs: "install|upgrade|rollback", test: namesProduction},
		{program: "kubectl|oc", verbs: "apply|replace|set|patch|scale, rollout restart|undo", test: namesProduction},
		{program: "git", verbs: "push heroku|dokku|prod|production"},
		// These go to production unless they are told otherwise.
		{program: "wrangler", verbs: "deploy|publish|rollback, versions deploy, pages deploy unless --branch", test: mayBeProduction},
		{program: "wrangler", verbs: "pages deploy --branch=main|--branch=master|--branch=prod*"},
		{program: "fly|flyctl|firebase|convex|cdk|sam|eb|modal", verbs: "deploy unless --build-only --preview-create --preview-name", test: mayBeProduction},
		{program: "kamal", verbs: "deploy|redeploy|setup|rollback", test: mayBeProduction},
		{program: "railway", verbs: "up|redeploy", test: mayBeProduction},
		{program: "gcloud", verbs: "** deploy, !deploy", test: mayBeProduction},
		{program: "az|azd", verbs: "up|deploy, webapp deploy|up, containerapp up", test: mayBeProduction},
		{program: "heroku", verbs: "container:release|pipelines:promote|releases:rollback", test: mayBeProduction},
		{program: "supabase", verbs: "functions deploy, db push unless --local", test: mayBeProduction},
		{program: "amplify", verbs: "publish", test: mayBeProduction},
	},
	match: []string{"vercel --prod", "npx wrangler deploy", "fly deploy -a shop", "sls deploy --stage production", "git push heroku main"},
	pass:  []string{"vercel", "vercel build --prod", "wrangler deploy --env staging", "fly deploy -a shop-preview", "wrangler deploy --dry-run"},
}, {
	id:       "skip-hooks",
	optional: true,
	ask:      true,
	reason:   "it passes over the checks that the project's git hooks make",
	advice:   "Mend what the hook reports, or tell the user why it cannot pass.",
	forms:    []form{{program: "*", hazard: hazard.SkipsHooks}},
	match:    []string{"git commit -nm Fix", "git push --no-verify", "HUSKY=0 git commit -m Fix", "export SKIP=lint; git commit -m Fix"},
	pass:     []string{"git commit -m 'Never use --no-verify'", "git push -n", "HUSKY=0 npm ci"},
}, {
	id:       "push-default-branch",
	optional: true,
	ask:      true,
	reason:   "it pushes to the default branch",
	advice:   "Push the work to a branch of its own, as in git push -u origin HEAD:topic, and open a pull request.",
	forms:    []form{{program: "*", hazard: hazard.PushesDefault}},
	match:    []string{"git push origin main", "git push origin topic:refs/heads/master", "git push --all"},
	pass:     []string{"git push -u origin topic", "git push origin main:topic", "git push --tags", "git push -n origin main"},
}, {
	id:       outsideProject,
	optional: true,
	ask:      true,
	reason:   "it changes a file outside the project and the temp directory",
	advice:   "Keep the file in the project or in the temp directory.",
	match:    []string{"echo note >> ~/notes.txt", "rm ../other/file", "cp report.pdf /srv/www/"},
	pass:     []string{"echo note >> notes.txt", "cp ~/notes.txt /tmp/", "ls ~ 2>/dev/null"},
}}

func namesProduction(c *effect.Command) bool { return namesStage(c, "prod|production") }

// mayBeProduction reports whether a deploy names production, or no lesser stage.
func mayBeProduction(c *effect.Command) bool {
	return namesProduction(c) || !namesStage(c, "staging|stage|dev|development|preview|test|qa|sandbox")
}

// namesStage reports whether one of the stages is a whole word in an operand or in an option's
// value. A setting such as NODE_ENV=dev and a host such as pkg.dev name no stage.
func namesStage(c *effect.Command, stages string) bool {
	names := func(w effect.Word) bool {
		words := strings.FieldsFunc(strings.ToLower(w.Text), func(r rune) bool { return !unicode.IsLetter(r) })
		return !w.Inert && !anyOf("[A-Z]*=*|*.dev/*", w.Text) && slices.ContainsFunc(words, func(word string) bool { return anyOf(stages, word) })
	}
	return slices.ContainsFunc(c.Operands, names) || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return names(o.Value) })
}
