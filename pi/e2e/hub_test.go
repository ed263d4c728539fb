//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net"
	"path/filepath"
	"sync"
	"testing"
)

// The hub's files, from the home directory.
const (
	exemptions = ".pi/coms/exemptions/hub.json"
	socket     = "hub.sock"
)

// Replies of the mock hub that are not decisions.
const (
	nack    = "nack"
	garbage = "garbage"
	hangUp  = "hang up"
	mute    = "mute"
)

// A hub is agent-hub's side of the socket.
type hub struct {
	mu       sync.Mutex
	replies  []string
	requests []object
}

// hub makes the world's pi a child of a hub that gives these replies in turn.
func (w *world) hub(t *testing.T, replies ...string) *hub {
	h := &hub{replies: replies}
	listener := must(net.Listen("unix", filepath.Join(w.home, socket)))
	t.Cleanup(func() { _ = listener.Close() })
	w.env = append(w.env, "AGENT_HUB_ASK_ENDPOINT="+filepath.Join(w.home, socket),
		"AGENT_HUB_EXEMPTIONS_FILE="+filepath.Join(w.home, exemptions), "AGENT_HUB_AGENT_ID=scout")
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go h.serve(w, conn)
		}
	}()
	return h
}

func (h *hub) serve(w *world, conn net.Conn) {
	defer func() { _ = conn.Close() }()
	var request object
	check(json.Unmarshal(must(bufio.NewReader(conn).ReadBytes('\n')), &request))
	h.mu.Lock()
	reply := "deny"
	if n := len(h.requests); n < len(h.replies) {
		reply = h.replies[n]
	}
	h.requests = append(h.requests, request)
	h.mu.Unlock()

	line := toJSON(object{"type": "access_decision", "msg_id": request["msg_id"], "decision": reply})
	switch reply {
	case "allow_agent":
		w.exempt(object{"pattern": request["pattern"], "agent": request["agent"]})
	case "allow_all":
		w.exempt(object{"pattern": request["pattern"]})
	case nack:
		line = toJSON(object{"type": "nack", "msg_id": request["msg_id"], "error": "malformed envelope"})
	case garbage:
		line = "allow_all"
	case mute:
		_, _ = io.Copy(io.Discard, conn)
		return
	case hangUp:
		return
	}
	_, _ = io.WriteString(conn, line+"\n")
}

func (h *hub) received() []object {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.requests
}

func (w *world) exemptions() (all []object) {
	_ = json.Unmarshal([]byte(w.get("../"+exemptions)), &all) // the hub takes a missing file as empty
	return all
}

func (w *world) exempt(e object) { w.put("../"+exemptions, toJSON(append(w.exemptions(), e))) }

func (w *world) exempted() (patterns []string) {
	for _, e := range w.exemptions() {
		patterns = append(patterns, e["pattern"].(string))
	}
	return patterns
}

func TestEscalationApproved(t *testing.T) {
	w := newWorld(t)
	h := w.hub(t, "allow_once", "allow_agent", "allow_all")
	a, b := secretOf("a.secret"), secretOf("b.secret")
	r, _ := w.headless(t, entry("damage-control-continue"),
		bash("cat keys.vault"),
		read("a.secret"), read("a.secret"),
		read("b.secret"), read("b.secret"),
		read("keys.vault"),
		func() { w.put("../"+exemptions, "[]") }, // revoked in the hub
		read("a.secret"))
	r.wantResults(t, secretOf("keys.vault"), a, a, b, b, "its 3 requests", blocked)
	r.wantActions(t, "allowed_once", "allowed_this_agent", "exempted", "allowed_all_agents", "exempted", "blocked", "blocked")
	wantEqual(t, "via", r.log[0].Via, "escalation")
	wantEqual(t, "requests", len(h.received()), 3)

	got := h.received()[0]
	wantText(t, got["rule"].(string), "keys.vault")
	wantEqual(t, "request", got, object{
		"type": "access_request", "msg_id": got["msg_id"].(string), "timestamp": got["timestamp"].(string), "hops": 0.0,
		"sender_session": "scout", "sender_endpoint": "", "agent": "scout",
		"tool": "bash", "invocation": "cat keys.vault", "pattern": "*.vault", "category": "zero_access", "rule": got["rule"],
	})
}

func TestEscalationRefused(t *testing.T) {
	w := newWorld(t)
	h := w.hub(t, "deny", mute)
	w.env = append(w.env, "AGENT_HUB_ASK_TIMEOUT_MS=1000")
	r, _ := w.headless(t, entry("damage-control-continue"),
		read("a.secret"), read("a.secret"),
		read("b.secret"),
		func() { w.exempt(object{"pattern": "b.secret", "agent": "another"}) },
		read("b.secret"),
		func() { w.exempt(object{"pattern": "b.secret", "agent": "scout"}) }, // the late answer
		read("b.secret"),
		func() { w.put("../"+exemptions, `[{"pattern": "b.secret"}`) },
		read("b.secret"),
		bash("echo deploy"), bash("echo forbidden"),
		write("~/"+exemptions), bash("rm ~/"+socket))
	r.wantResults(t, "denied", blocked, "no answer", blocked, secretOf("b.secret"), blocked, blocked, blocked, blocked, blocked)
	r.wantActions(t, "escalation_deny", "blocked", "escalation_timeout", "blocked", "exempted",
		"blocked", "blocked", "blocked", "blocked", "blocked")
	wantEqual(t, "requests", len(h.received()), 2)
}

func TestEscalationFaults(t *testing.T) {
	w := newWorld(t)
	w.hub(t, nack, garbage, hangUp)
	r, _ := w.headless(t, entry("damage-control-continue"), read("a.secret"), read("a.secret"), read("b.secret"), read("c.secret"))
	r.wantResults(t, "malformed envelope", blocked, "garbled", "hung up")
	r.wantActions(t, "escalation_error", "blocked", "escalation_error", "escalation_error")

	w.env = append(w.env, "AGENT_HUB_ASK_ENDPOINT="+filepath.Join(w.home, "dead.sock"))
	r, _ = w.headless(t, entry("damage-control-continue"), read("a.secret"))
	r.wantResults(t, "dead.sock")
	r.wantActions(t, "escalation_error")
}
