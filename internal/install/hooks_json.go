package install

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/state"
)

// jsonHooks is a [hookList] in one of the JSON layouts.
type jsonHooks struct {
	*document
	row *agent.Hook
	// removedFrom are the events that have lost an entry. Any other empty list is the user's.
	removedFrom []string
}

// A group applies its handlers to the tools that match.
type group struct {
	Matcher  string    `json:"matcher"`
	Handlers []handler `json:"hooks"`
}

func parseJSONHooks(data []byte, row *agent.Hook) (hookList, error) {
	doc, err := parseDocument(data, row.Registry.Comments)
	if err != nil {
		return nil, err
	}
	j := &jsonHooks{document: doc, row: row}
	if hooks := j.hooks(); hooks != nil && hooks.Value.Kind() != '{' {
		return nil, errors.New(`"hooks" is not an object`)
	}
	for _, event := range row.Events() {
		if list := member(j.hooks(), event); list != nil && list.Value.Kind() != '[' {
			return nil, fmt.Errorf("%q is not a list", event)
		}
	}
	return j, nil
}

// hooks returns the object that has a list for each event, or nil.
func (j *jsonHooks) hooks() *hujson.Value {
	if j.row.Registry.Layout == agent.GroupedTop {
		return &j.root
	}
	return member(&j.root, "hooks")
}

func (j *jsonHooks) entries() (all []entry) {
	for _, event := range j.row.Events() {
		for i, g := range items(member(j.hooks(), event)) {
			handlers := items(member(g.value, "hooks"))
			if j.row.Registry.Layout == agent.Versioned {
				handlers = []item{g}
			}
			for k, h := range handlers {
				closed := j.row.Registry.FailClosed
				all = append(all, entry{
					event: event, command: literal(member(h.value, "command")), matcher: literal(member(g.value, "matcher")),
					async: literal(member(h.value, "async")) == "true", failsClosed: literal(member(h.value, closed.Key)) == fmt.Sprint(closed.Value),
					index: i, inGroup: k,
				})
			}
		}
	}
	return all
}

func (j *jsonHooks) add(event string, h handler, note *state.Install) error {
	layout, depth := j.row.Registry.Layout, 0
	// insert adds to a container, and notes the space in one that was there but empty.
	insert := func(container *hujson.Value, level, name string, value any) error {
		if isEmpty(container) && level != "" {
			note.Empty, note.Space = level, string(*closing(container))
		}
		return j.document.add(container, depth, name, value)
	}
	if layout == agent.Versioned && member(&j.root, "version") == nil {
		note.Version = true
		if err := insert(&j.root, "settings", "version", 1); err != nil {
			return err
		}
	}
	var added any = group{"*", []handler{h}}
	if layout == agent.Versioned {
		added = h
	}

	hooks, level := j.hooks(), "settings"
	if hooks == nil {
		return insert(&j.root, level, "hooks", map[string][]any{event: {added}})
	} else if hooks != &j.root {
		depth, level = 1, "hooks"
	}
	list := member(hooks, event)
	if list == nil {
		return insert(hooks, level, event, []any{added})
	}
	depth++
	if event == j.row.Before {
		return insert(list, "event", "", added)
	}
	if isEmpty(list) {
		*j.spaceIn(note, event) = new(string(*closing(list)))
	}
	return insert(list, "", "", added)
}

// spaceIn returns the field of the note that is about the list of an event other than the one before a call.
func (j *jsonHooks) spaceIn(note *state.Install, event string) **string {
	if event == j.row.After {
		return &note.After
	}
	return &note.Start
}

func (j *jsonHooks) remove(e entry) {
	j.removedFrom = append(j.removedFrom, e.event)
	list := member(j.hooks(), e.event)
	g := items(list)[e.index].value
	if handlers := member(g, "hooks"); len(items(handlers)) > 1 {
		remove(handlers, items(handlers)[e.inGroup].value)
	} else {
		remove(list, g)
	}
}

func (j *jsonHooks) tidy(note state.Install) (empty bool) {
	// prune reports whether a container is empty, and was not there before.
	prune := func(container *hujson.Value, existed bool, space string) bool {
		if container == nil || !isEmpty(container) {
			return false
		}
		if existed {
			*closing(container) = hujson.Extra(space)
		}
		return !existed
	}
	for _, event := range slices.Backward(j.row.Events()) {
		existed, space := note.Empty == "event", note.Space
		if event != j.row.Before {
			noted := *j.spaceIn(&note, event)
			existed, space = noted != nil, *cmp.Or(noted, new(""))
		}
		if list := member(j.hooks(), event); slices.Contains(j.removedFrom, event) && prune(list, existed, space) {
			remove(j.hooks(), list)
		}
	}
	if hooks := j.hooks(); hooks != &j.root && prune(hooks, note.Empty == "hooks", note.Space) {
		remove(&j.root, hooks)
	}
	// The version stays if anything that the user has added since comes after it.
	if all := items(&j.root); note.Version && len(all) > 0 && all[len(all)-1].name == "version" {
		remove(&j.root, all[len(all)-1].value)
	}
	return prune(&j.root, note.Empty == "settings", note.Space) && j.root.IsStandard() // no comment outside the braces
}
