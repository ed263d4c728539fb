package network

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/ident"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/ascii"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// Request records what a request to a web API does. Each body is text that it sends.
func Request(c *program.Call, method, url string, bodies ...string) {
	if IsLocal(c, Host(url)) {
		return
	}
	method = strings.ToUpper(method)
	// Some APIs take every call as a POST, and name the verb last, as in /_delete_by_query.
	posts := method == "POST" || method == "" && len(bodies) > 0
	url = withoutQuery(url)
	if method == "DELETE" || posts && namesDeleting(path.Base(url)) {
		hazard.Add(&c.Hazards, hazard.DeletesByAPI)
	}
	for _, body := range bodies {
		body = c.Effects.Force(body)
		if mutationDeletes(body) || slices.ContainsFunc(c.Effects.Producers(body), buildsDelete) {
			hazard.Add(&c.Hazards, hazard.DeletesByAPI)
		}
		if strings.Contains(url, "/database/") || strings.HasSuffix(url, "/sql") {
			sendSQL(c, body)
		}
		if query.StartsWipe(body) { // as ClickHouse and Trino take it
			c.Query(effect.SQL, effect.Word{Text: body, Place: c.Place})
		}
	}
}

// buildsDelete reports whether the command is a jq that puts a deleting mutation into a body.
func buildsDelete(from *effect.Command) bool {
	return from.Program == "jq" && slices.ContainsFunc(from.Words, func(w effect.Word) bool { return mutationDeletes(w.Text) })
}

// sendSQL follows the statement in a JSON body, as the APIs of Supabase, Neon and D1 take it.
func sendSQL(c *program.Call, body string) {
	var fields struct{ Query, SQL string }
	if json.Unmarshal([]byte(body), &fields) == nil {
		c.Query(effect.SQL, effect.Word{Text: fields.Query + fields.SQL, Place: c.Place})
	}
}

// Host returns the host of a URL, which may lack its scheme and hold holes.
func Host(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	url = url[:strings.IndexAny(url+"/", "/?#")]
	url = url[strings.LastIndexByte(url, '@')+1:]
	if address, _, ok := strings.Cut(url, "]"); ok {
		return strings.TrimPrefix(address, "[")
	}
	host, _, _ := strings.Cut(url, ":")
	return host
}

// IsLocal reports whether, to the command, the host is the user's own machine.
// So is a container on it, but not a machine that ssh or kubectl reaches.
func IsLocal(c *program.Call, host string) bool {
	starter := c.Command
	for starter.Is(effect.Remote) && starter.Parent != nil {
		starter = starter.Parent
	}
	if c.Is(effect.Remote) && !program.HasField("docker podman nerdctl finch docker-compose podman-compose", starter.Program) {
		return false
	}
	host = strings.ToLower(host)
	isLoopback := strings.HasPrefix(host, "127.") && strings.Trim(host, "0123456789.") == ""
	isContainer := c.Is(effect.Remote) && effect.IsKnown(host) && !strings.ContainsAny(host, ".:") // as Compose names its services
	return host == "" || isLoopback || isContainer || program.HasField("localhost ::1 0.0.0.0 host.docker.internal", host) ||
		strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".test")
}

// mutationDeletes reports whether the text holds a GraphQL mutation with a field
// that is named for deleting. The text may be JSON with the mutation in a string.
func mutationDeletes(text string) bool {
	before, text, _ := strings.Cut(text, "mutation")
	before = strings.TrimRight(strings.ReplaceAll(before, `\n`, ""), " ")
	if before != "" && ascii.IsLetter(before[len(before)-1]) {
		return false // a sentence speaks of it
	}
	var braces, parens, start int
	for i := range len(text) {
		if ascii.IsLetter(text[i]) {
			continue
		}
		if braces == 1 && parens == 0 && namesDeleting(text[start:i]) {
			return true
		}
		start = i + 1
		switch text[i] {
		case '(':
			parens++
		case ')':
			parens--
		case '{':
			braces++
		case '}':
			braces--
		case '"':
			if braces == 0 && parens == 0 { // the word was in some other string
				return false
			}
		}
	}
	return false
}

func namesDeleting(name string) bool {
	plain := strings.NewReplacer("undelete", "", "deleted", "").Replace(strings.ToLower(name))
	words := ident.Words(name)
	// In removeItemFromProject and purgeServiceCache, the lasting thing stays.
	return strings.Contains(plain, "delete") || strings.Contains(plain, "destroy") || len(words) == 2 && ident.RemovesLasting(words)
}

// Bodies returns what the words send: each one's text, or that of the file after its "@".
func Bodies(c *program.Call, words []effect.Word) []string {
	bodies := make([]string, len(words))
	for i, w := range words {
		bodies[i] = w.Text
		if key, file, ok := strings.Cut(w.Text, "@"); ok && (key == "" || strings.HasSuffix(key, "=")) {
			bodies[i] = c.Contents([]effect.Word{w.With(file)})
		}
	}
	return bodies
}

func curlRequests(c *program.Call, urls []effect.Word) {
	if !c.Has("--request", "--data", "--data-raw", "--data-urlencode", "--form") || c.Has("--unix-socket") {
		return
	}
	method := c.ValueText("--request")
	if method == "" && c.Has("-G", "--get") {
		method = "GET"
	}
	for header := range c.Values("--header") {
		if name, value, _ := strings.Cut(header.Text, ":"); strings.EqualFold(name, "X-HTTP-Method-Override") {
			method = strings.TrimSpace(value)
		}
	}
	bodies := Bodies(c, c.AllValues("--data", "--data-raw", "--data-urlencode", "--form"))
	for _, url := range urls {
		Request(c, method, url.Text, bodies...)
	}
}

// httpieRequest reads "[METHOD] URL [ITEM…]", where a URL such as :3000/items is local.
func httpieRequest(c *program.Call) {
	words, method := c.Operands, ""
	if len(words) > 1 && program.HasField("get post put patch delete head options", strings.ToLower(words[0].Text)) {
		words, method = words[1:], words[0].Text
	}
	if len(words) > 0 {
		bodies := Bodies(c, slices.Concat(words[1:], c.AllValues("--raw")))
		if c.Stdin != "" {
			bodies = append(bodies, c.Stdin)
		}
		Request(c, method, words[0].Text, bodies...)
		// An item with ":" before any "=" is a header, and one with "==" is part of the URL.
		data := slices.DeleteFunc(slices.Concat(words[1:], c.AllValues("--raw")), func(w effect.Word) bool {
			name, value, _ := strings.Cut(w.Text, "=")
			return strings.Contains(strings.TrimSuffix(name, ":"), ":") || strings.HasPrefix(value, "=")
		})
		Send(c, words[:1], append(data, files([]effect.Word{c.StdinName()})...))
	}
}
