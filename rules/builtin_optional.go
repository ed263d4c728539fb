package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

const outsideProject = "outside-project"

// optionalRules say how a team wants to work, and not what is harmful, so each is off until a rules file enables it.
var optionalRules = []rule{{
	id:       "deploy",
	optional: true,
	ask:      true,
	reason:   "it deploys to production",
	advice:   "Deploy to a preview or to staging, and leave production to the user.",
	forms: []form.Form{
		// These go to a preview or to a development stage unless they are told otherwise.
		{Program: "vercel|vc", Verbs: "--prod|--target=production, promote|rollback, !build|pull|env|ls|list|logs|inspect"},
		{Program: "netlify|ntl", Verbs: "deploy -p|--prod|--prod-if-unlocked"},
		{Program: "serverless|sls|sst", Verbs: "deploy -s=prod*|--stage=prod*"},
		{Program: "cap|mina", Verbs: "prod* deploy|deploy:rollback"},
		{Program: "eas", Verbs: "submit, deploy --prod, update --channel=prod*|--branch=prod*"},
		{Program: "deployctl", Verbs: "deploy --prod"},
		{Program: "shopify", Verbs: "theme publish, theme push -l|--live|-p|--publish, app deploy"},
		{Program: "helm", Verbs: "install|upgrade|rollback", Test: namesProduction},
		{Program: "kubectl|oc", Verbs: "apply|replace|set|patch|scale, rollout restart|undo", Test: namesProduction},
		{Program: "git", Verbs: "push heroku|dokku|prod|production"},
		// These go to production unless they are told otherwise.
		{Program: "wrangler", Verbs: "deploy|publish|rollback, versions deploy, pages deploy unless --branch", Test: mayBeProduction},
		{Program: "wrangler", Verbs: "pages deploy --branch=main|--branch=master|--branch=prod*"},
		{Program: "fly|flyctl|firebase|convex|cdk|sam|eb|modal", Verbs: "deploy unless --build-only --preview-create --preview-name", Test: mayBeProduction},
		{Program: "kamal", Verbs: "deploy|redeploy|setup|rollback", Test: mayBeProduction},
		{Program: "railway", Verbs: "up|redeploy", Test: mayBeProduction},
		{Program: "gcloud", Verbs: "** deploy, !deploy", Test: mayBeProduction},
		{Program: "az|azd", Verbs: "up|deploy, webapp deploy|up, containerapp up", Test: mayBeProduction},
		{Program: "heroku", Verbs: "container:release|pipelines:promote|releases:rollback", Test: mayBeProduction},
		{Program: "supabase", Verbs: "functions deploy, db push unless --local", Test: mayBeProduction},
		{Program: "amplify", Verbs: "publish", Test: mayBeProduction},
	},
	match: []string{"vercel --prod", "npx wrangler deploy", "fly deploy -a shop", "sls deploy --stage production", "git push heroku main"},
	pass:  []string{"vercel", "vercel build --prod", "wrangler deploy --env staging", "fly deploy -a shop-preview", "wrangler deploy --dry-run"},
}, {
	id:       "skip-hooks",
	optional: true,
	ask:      true,
	reason:   "it passes over the checks that the project's git hooks make",
	advice:   "Mend what the hook reports, or tell the user why it cannot pass.",
	forms:    []form.Form{{Program: "*", Hazard: hazard.SkipsHooks}},
	match:    []string{"git commit -nm Fix", "git push --no-verify", "HUSKY=0 git commit -m Fix", "export SKIP=lint; git commit -m Fix"},
	pass:     []string{"git commit -m 'Never use --no-verify'", "git push -n", "HUSKY=0 npm ci"},
}, {
	id:       "push-default-branch",
	optional: true,
	ask:      true,
	reason:   "it pushes to the default branch",
	advice:   "Push the work to a branch of its own, as in git push -u origin HEAD:topic, and open a pull request.",
	forms:    []form.Form{{Program: "*", Hazard: hazard.PushesDefault}},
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
		return !w.Inert && !form.AnyOf("[A-Z]*=*|*.dev/*", w.Text) && slices.ContainsFunc(words, func(word string) bool { return form.AnyOf(stages, word) })
	}
	return slices.ContainsFunc(c.Operands, names) || slices.ContainsFunc(c.Options, func(o effect.Option) bool { return names(o.Value) })
}
