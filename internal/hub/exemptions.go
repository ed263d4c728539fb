package hub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/bulkhead/bulkhead/guard"
)

const maxFileSize = 1 << 20

var errBroken = errors.New("not a JSON array")

// Team returns the grants in the exemptions file, or nil if there is none.
func (h Hub) Team() *guard.Team {
	if h.File == "" {
		return nil
	}
	return &guard.Team{Agent: h.Agent, Grants: h.grants, Add: h.add, Remove: h.remove}
}

// An exemption is an element of the file. It is written back as it was read,
// with any fields that only the hub knows.
type exemption = json.RawMessage

// grantOf returns the zero Grant for an element that is no valid exemption.
func grantOf(e exemption) guard.Grant {
	var fields struct {
		Pattern, Agent string
		GrantedVia     any
	}
	if json.Unmarshal(e, &fields) != nil || fields.Pattern == "" {
		return guard.Grant{}
	}
	via, _ := fields.GrantedVia.(string)
	return guard.Grant{Pattern: fields.Pattern, Scope: guard.ForSession, Via: via, Agent: fields.Agent}
}

func (h Hub) grants() (grants []guard.Grant, err error) {
	all, err := h.read()
	for _, e := range all {
		if g := grantOf(e); g.Pattern != "" {
			grants = append(grants, g)
		}
	}
	return grants, err
}

func (h Hub) add(g guard.Grant) error {
	all, err := h.read()
	if errors.Is(err, errBroken) {
		// It granted nothing, but may be worth a look.
		err = os.Rename(h.File, h.File+".broken")
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(all, func(e exemption) bool {
		old := grantOf(e)
		return old.Pattern == g.Pattern && old.Agent == ""
	}) {
		return nil
	}
	e, err := json.Marshal(map[string]any{"pattern": g.Pattern, "scope": g.Scope, "grantedVia": g.Via, "grantedAt": now()})
	if err != nil {
		return err
	}
	return h.write(append(all, e))
}

func (h Hub) remove(pattern string) (bool, error) {
	all, _ := h.read() // a file that cannot be read holds no grant
	before := len(all)
	all = slices.DeleteFunc(all, func(e exemption) bool { return grantOf(e).Pattern == pattern })
	if len(all) == before {
		return false, nil
	}
	err := h.write(all)
	return err == nil, err
}

func (h Hub) read() ([]exemption, error) {
	info, err := os.Stat(h.File)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is not a regular file of at most 1 MiB", h.File)
	}
	data, err := os.ReadFile(h.File)
	if err != nil {
		return nil, err
	}
	var all []exemption
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &all) != nil {
		return nil, fmt.Errorf("%s is %w", h.File, errBroken)
	}
	return all, nil
}

func (h Hub) write(all []exemption) error {
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	dir := filepath.Dir(h.File)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(h.File, append(data, '\n'), 0o600, renameio.WithTempDir(dir))
}
