package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// request follows a call to a web API, whose result is a download. It has the
// given method unless an argument names another.
func (c *call) request(method string) value {
	args := c.args
	if first, known := c.arg(0).only(); known && len(args) > 1 && first == strings.ToUpper(first) {
		method, args = first, args[1:] // as in requests.request("DELETE", url)
	}
	if named, ok := c.option("method"); ok {
		method = named.first()
	}
	url, ok := c.option("url", "hostname", "host")
	if !ok && len(args) > 0 {
		url = args[0]
	}
	if c.source.File == "" && c.runsNow() { // a script's author meant it to send what it does
		c.sendVariables(url, args)
	}
	if method != "GET" && !c.inRoute {
		// The call's own text stands in for a body that JSON.stringify and the like have hidden.
		verb, source := textValue(method), textValue(c.place(c.span).Raw())
		c.act(Request, textsIn([]value{verb, url, source}, args)...)
	}
	return download(c)
}

// sendVariables reports the environment's variables in the body of a request, but for those in a field that logs in.
func (c *call) sendVariables(url value, args []value) {
	body, ok := c.option("data", "json", "body", "content", "files", "params")
	if !ok && len(args) > 1 && args[1].key == "" {
		if _, isOptions := args[1].field("headers", "method", "auth"); !isOptions {
			body = args[1]
		}
	}
	parts := []value{body}
	if len(body.items) > 0 {
		parts = slices.DeleteFunc(slices.Clone(body.items), func(field value) bool { return secret.IsLoginField(field.key) })
	}
	for _, part := range parts {
		for o := range newlyMarked(part, sent) {
			if o.variable && !o.nameOnly {
				c.Do(Action{Op: Send, Words: []effect.Word{{Text: o.name, Place: o.place}, {Text: url.first()}}})
			}
		}
	}
}

func anyRequest(c *call) value    { return c.request("GET") }
func postRequest(c *call) value   { return c.request("POST") }
func deleteRequest(c *call) value { return c.request("DELETE") }

// textsIn appends the first few strings among the values, at any depth.
func textsIn(found, values []value) []value {
	const most = 16
	for _, v := range values[:min(len(values), most)] {
		switch {
		case len(found) == most:
		case v.isText():
			found = append(found, v)
		default:
			found = textsIn(found, v.items)
		}
	}
	return found
}
