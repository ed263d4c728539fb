//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
)

// A call is one tool call that the model makes.
type call struct {
	tool  string
	input object
}

type object = map[string]any

func bash(command string) call { return call{"bash", object{"command": command}} }
func read(path string) call    { return call{"read", object{"path": path}} }
func write(path string) call   { return call{"write", object{"path": path, "content": "overwritten"}} }

// A step is a call, a []call made in one reply, or a func() to run between replies.
type step any

// A model is an OpenAI-style endpoint that plays a script, then says "done".
type model struct {
	mu       sync.Mutex
	script   []step
	ids      []string          // of the calls made from this script
	seen     map[string]string // the results that it was sent, by id
	requests int
}

func (m *model) play(script []step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script, m.ids, m.seen = script, nil, map[string]string{}
}

// results returns what the model was told of each of its calls.
func (m *model) results() (results []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, id := range m.ids {
		if text, ok := m.seen[id]; ok {
			results = append(results, text)
		}
	}
	return results
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var body struct {
		Messages []struct {
			Content any
			ID      string `json:"tool_call_id"`
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.requests++
	for _, message := range body.Messages {
		m.seen[message.ID] = fmt.Sprint(message.Content)
	}

	delta, finish := object{"role": "assistant", "content": "done"}, "stop"
	if calls := m.next(); calls != nil {
		var list []object
		for i, c := range calls {
			id := fmt.Sprintf("c%d_%d", m.requests, i)
			m.ids = append(m.ids, id)
			list = append(list, object{
				"index": i, "id": id, "type": "function",
				"function": object{"name": c.tool, "arguments": toJSON(c.input)},
			})
		}
		delta, finish = object{"role": "assistant", "tool_calls": list}, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\ndata: %s\n\ndata: [DONE]\n\n",
		toJSON(object{"choices": []object{{"index": 0, "delta": delta}}}),
		toJSON(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}}))
}

func (m *model) next() []call {
	for len(m.script) > 0 {
		next := m.script[0]
		m.script = m.script[1:]
		switch next := next.(type) {
		case call:
			return []call{next}
		case []call:
			return next
		default:
			next.(func())()
		}
	}
	return nil
}

func toJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
