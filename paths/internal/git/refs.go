package git

import (
	"strings"

	"github.com/bulkhead/bulkhead/internal/sys"
)

const branchPrefix = "refs/heads/"

// Branch returns the branch that is checked out, or "" if none is.
func (r *Repository) Branch() string {
	ref, _ := strings.CutPrefix(strings.TrimSpace(r.host.Read(r.Dir+"/HEAD")), "ref: ")
	if ref == branchPrefix+".invalid" { // the refs are in a reftable
		ref, _ = r.ask("symbolic-ref", "--quiet", "HEAD")
	}
	if branch, ok := strings.CutPrefix(strings.TrimSpace(ref), branchPrefix); ok {
		return branch
	}
	return ""
}

// HasBranch reports whether there is a local branch of that name.
func (r *Repository) HasBranch(name string) bool {
	if r.readRef(branchPrefix+name) != "" {
		return true
	}
	if !isDir(r.Common() + "/reftable") {
		return false
	}
	_, ok := r.ask("show-ref", "--verify", "--quiet", branchPrefix+name)
	return ok
}

// readRevision returns what the ref that git would take a name for holds, or ""
// if there is none. If the name may be more than a ref's, only git knows.
func (r *Repository) readRevision(name string) (id string, known bool) {
	isID := strings.Trim(strings.ToLower(name), "0123456789abcdef") == ""
	isDerived := strings.ContainsAny(name, "~^@:") || strings.Contains(name, "HEAD") || strings.Contains(name, "-g") // as in v1.2-3-g4f5e6d7
	if isID || isDerived || r.Common() != r.Dir || isDir(r.Dir+"/reftable") {
		return "", false
	}
	for _, ref := range [...]string{name, "refs/" + name, "refs/tags/" + name, branchPrefix + name, "refs/remotes/" + name, "refs/remotes/" + name + "/HEAD"} {
		if id := r.readRef(ref); id != "" {
			return id, true
		}
	}
	// Packed refs that are too many to read look like none.
	_, err := sys.Lstat(r.Dir + "/packed-refs")
	return "", err != nil || r.host.Read(r.Dir+"/packed-refs") != ""
}

// readRef returns the id, in hex, that a ref holds in git's files, or "".
func (r *Repository) readRef(ref string) string {
	if strings.Contains(ref, "..") {
		return ""
	}
	if id := r.host.Read(r.Common() + "/" + ref); id != "" {
		return strings.TrimSpace(id)
	}
	before, _, found := strings.Cut(r.host.Read(r.Common()+"/packed-refs"), " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// readHead is readRef for the commit that is checked out.
func (r *Repository) readHead() string {
	head := strings.TrimSpace(r.host.Read(r.Dir + "/HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok {
		return r.readRef(ref)
	}
	return head
}
