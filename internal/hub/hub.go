// Package hub speaks agent-hub's formats: the environment that it gives its
// children, the messages on its socket, and its shared exemptions file.
package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/session"
	"github.com/bulkhead/bulkhead/rules"
)

// A Hub is agent-hub as one of its agents sees it. Outside a hub, Endpoint and File are empty.
type Hub struct {
	Endpoint string // the dispatcher's socket
	File     string // the shared exemptions file
	Agent    string
}

// Find reads the environment of an agent that runs in dir.
func Find(dir string, getenv func(string) string) Hub {
	path := func(name string) string {
		value := getenv(name)
		if value == "" || filepath.IsAbs(value) {
			return value
		}
		return filepath.Join(dir, value)
	}
	return Hub{
		Endpoint: path("AGENT_HUB_ASK_ENDPOINT"),
		File:     path("AGENT_HUB_EXEMPTIONS_FILE"),
		Agent:    cmp.Or(getenv("AGENT_HUB_AGENT_ID"), "unknown-agent"),
	}
}

// Own returns the files through which an agent could grant itself access.
func (h Hub) Own() (own []string) {
	if h.Endpoint != "" {
		own = append(own, h.Endpoint)
	}
	if h.File != "" {
		// The hub renames the second onto the first.
		own = append(own, h.File, h.File+".tmp")
	}
	return own
}

// A Request asks the dispatcher for access.
type Request struct {
	Type           string `json:"type"`
	ID             string `json:"msg_id"`
	SenderSession  string `json:"sender_session"`
	SenderEndpoint string `json:"sender_endpoint"` // required, though empty
	Hops           int    `json:"hops"`
	Timestamp      string `json:"timestamp"`

	Agent      string         `json:"agent"`
	Tool       string         `json:"tool"`
	Rule       string         `json:"rule"`
	Pattern    string         `json:"pattern"`
	Invocation string         `json:"invocation"`
	Category   rules.Category `json:"category"`
}

const maxInvocation = 500 // characters

func cut(invocation string) string { return fmt.Sprintf("%.*s", maxInvocation, invocation) }

// Request returns the message for an escalation. The hub shows its text as it is.
func (h Hub) Request(e session.Escalation) Request {
	return Request{
		Type:          "access_request",
		ID:            newUUID(),
		SenderSession: h.Agent,
		Timestamp:     now(),
		Agent:         h.Agent,
		Tool:          e.Tool,
		Rule:          e.Rule,
		Pattern:       e.Pattern,
		Invocation:    cut(prose.Escape(cut(e.Invocation))),
		Category:      e.Category,
	}
}

// ParseReply reads the hub's line in reply to the request with this id. No line is silence.
func ParseReply(line, id string) session.Answer {
	if line == "" {
		return session.Answer{}
	}
	var reply struct {
		Type, Decision, Error string
		ID                    string `json:"msg_id"`
	}
	switch err := json.Unmarshal([]byte(line), &reply); {
	case err == nil && reply.Type == "nack":
		return session.Answer{Err: fmt.Errorf("it refused the request (%.200q)", reply.Error)}
	case err != nil || reply.Type != "access_decision" || reply.Decision == "":
		return session.Answer{Err: fmt.Errorf("its reply is garbled (%.200q)", strings.TrimSpace(line))}
	case reply.ID != id:
		return session.Answer{Err: errors.New("its reply is to another request")}
	}
	return session.Answer{Text: reply.Decision}
}

func now() string { return time.Now().UTC().Format("2006-01-02T15:04:05.000Z") }

// newUUID returns a random UUID. It only pairs a reply with its request, which
// is not worth the start-up cost of crypto/rand.
func newUUID() string {
	a, b := rand.Uint64()&^0xf000|0x4000, rand.Uint64()>>2|1<<63
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", a>>32, uint16(a>>16), uint16(a), b>>48, b&(1<<48-1))
}
