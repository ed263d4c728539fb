package inline

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// clientOf returns a client of the service at an address.
func clientOf(address string) value { return value{kind: clientKind, name: address} }

// address returns the service's address if an argument gives one, or else otherwise.
func (c *call) address(otherwise string) string {
	if named, ok := c.option("base_url", "baseURL", "endpoint_url", "endpoint"); ok {
		return named.first()
	}
	if first := c.arg(0).first(); strings.Contains(first, "://") {
		return first
	}
	return otherwise
}

// newClient makes an HTTP session, or the client of a cloud's SDK.
func newClient(c *call) value {
	c.unlisted(value{}, c.args)
	if _, inProcess := c.option("app", "transport"); inProcess {
		return value{}
	}
	return clientOf(c.address(effect.Unknown))
}

// newHostClient makes a connection to the host in its first argument.
func newHostClient(c *call) value { return c.yield(clientOf(c.arg(0, "host").first())) }

// useClient follows a method of a client that no entry describes. SDKs have
// thousands, and name each one that deletes for that.
func useClient(c *call, client value, method string) value {
	c.unlisted(value{}, c.args)
	client = clientOf(c.address(client.name))
	if isDeletingMethod(method) || method == "send" && c.arg(0).name == deleteSymbol {
		c.deleteAt(client.name)
	}
	return client
}

func isDeletingMethod(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	starts := func(verb string) bool { return strings.HasPrefix(name, verb) }
	// A queue's reader deletes each message that it has handled.
	return slices.ContainsFunc([]string{"delete", "batchdelete", "recursivedelete", "terminate", "purge"}, starts) && !starts("deletemessage")
}

// runsNow reports whether the code in hand is seen to run, and is not left for a server to call.
func (p *process) runsNow() bool { return !p.inUncalled && !p.inRoute }

// deleteAt reports a delete at an address.
func (c *call) deleteAt(address string) {
	if c.runsNow() {
		c.act(Request, textValue("DELETE"), textValue(address))
	}
}

// deleteSymbol stands for an operation of AWS's JavaScript SDK that deletes, once it is sent.
const deleteSymbol = "aws.delete"

func deleteCommand(c *call) value {
	c.unlisted(value{}, c.args)
	return symbolValue(deleteSymbol)
}

// deleteHosted is a function that deletes at its maker's service.
func deleteHosted(c *call) value {
	c.deleteAt(effect.Unknown)
	return c.unlisted(value{}, c.args)
}

// clientRequest is a session's request(method, url).
func clientRequest(c *call) value {
	client, method := c.arg(0), c.arg(1, "method").first()
	c.args = c.args[min(2, len(c.args)):]
	return useClient(c, client, method)
}

// clientPost is a session's post, whose URL may be relative to the session's address.
func clientPost(c *call) value {
	base := c.arg(0).name
	c.args = slices.Clone(c.rest())
	if len(c.args) > 0 && c.args[0].key == "" && !strings.Contains(c.args[0].first(), "://") {
		c.args[0] = c.concat(textValue(base+"/"), c.args[0])
	}
	return postRequest(c)
}

// deleteMethod is a method named delete: a client's, a whole table's, or a collection's in memory.
func deleteMethod(c *call) value {
	receiver := c.arg(0)
	switch {
	case receiver.kind == clientKind:
		c.args = c.rest()
		return useClient(c, receiver, "delete")
	case len(c.args) == 1 && (strings.HasSuffix(receiver.name, ".objects") || strings.HasSuffix(receiver.name, ".query")):
		return deleteRows(c)
	}
	return c.unlisted(receiver, c.rest())
}
