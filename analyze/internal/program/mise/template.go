package mise

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/manifest"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/recipe"
)

func (run *invocation) value(t task, n *manifest.Node, depth int) recipe.Value {
	return run.inputs.Define(t.config.PlaceOf(n), func() string { return run.expand(t, n.Text, nil, depth+1) })
}

// expand fills in the plain {{…}} of a template, and drops the tags of {% if %}
// and its like. Each arg(…) takes the next of args.
func (run *invocation) expand(t task, text string, args *[]effect.Word, depth int) string {
	const deepest = 8
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, "{")
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		if depth > deepest || out.Len() > program.MaxText || !run.Spend(1) {
			return effect.Unknown
		}
		switch {
		case strings.HasPrefix(rest, "%"):
			_, text, _ = strings.Cut(rest, "%}")
		case strings.HasPrefix(rest, "{"):
			var expression string
			expression, text, _ = strings.Cut(rest[1:], "}}")
			out.WriteString(run.evaluate(t, strings.Trim(expression, " -"), args, depth))
		default:
			out.WriteByte('{')
			text = rest
		}
	}
}

func (run *invocation) evaluate(t task, expression string, args *[]effect.Word, depth int) string {
	table, name, _ := strings.Cut(expression, ".")
	switch {
	case expression == "config_root":
		return t.root
	case expression == "cwd":
		return run.Dir
	case strings.HasPrefix(expression, "arg(") && args != nil && len(*args) > 0:
		first := (*args)[:1]
		*args = (*args)[1:]
		return run.inputs.Quote(first)
	case table == "usage" && args != nil:
		for declared, v := range usageArguments(t, *args) {
			if declared == name {
				return run.inputs.Use(v)
			}
		}
	case table == "vars", table == "env":
		if n := cmp.Or(t.node.Get(table, name), t.config.Get(table, name)); n != nil && n.Kind == manifest.Scalar {
			return run.inputs.Use(run.value(t, n, depth))
		}
		if v, ok := recipe.Getenv(run.Call, name); ok && table == "env" {
			return run.inputs.Use(v)
		}
	}
	return recipe.Unknown(run.Call, "{{"+expression+"}}")
}
