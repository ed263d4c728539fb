package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// A member is one entry of an archive.
type member struct {
	name string
	kind paths.Kind
	text string // a file's content, or a link's target
}

// archiveMembers returns what an archive holds, if this call made it or it is small.
func archiveMembers(c *program.Call, name string) (members []member, ok bool) {
	data := c.Content(name)
	if trees, ok := archivesOf(c)[data]; ok {
		for _, p := range trees {
			p.View.Walk(&p.Tree, paths.Search{Found: func(e *paths.Entry) bool {
				if !e.Followed {
					members = append(members, packedMember(c, p, e))
				}
				return len(members) <= program.MaxValues
			}})
		}
		return members, len(members) <= program.MaxValues
	}
	if strings.HasPrefix(data, "PK") {
		return zipMembers(data)
	}
	return tarMembers(data)
}

func packedMember(c *program.Call, p Packed, e *paths.Entry) member {
	m, file := member{name: p.rename(e.Printed()), kind: e.Kind &^ paths.Missing}, e.Path()
	if m.kind == paths.Link {
		m.text, _ = p.View.Readlink(file)
	} else if m.kind != paths.Dir {
		m.text = c.Later(func(then *program.Call) string {
			then.View = p.View
			return then.Content(file)
		})
	}
	return m
}

// mostUnpacked bounds how much of an archive is inflated.
const mostUnpacked = 16 << 20

func tarMembers(data string) (members []member, ok bool) {
	var stream io.Reader = strings.NewReader(data)
	if inflated, err := gzip.NewReader(strings.NewReader(data)); err == nil {
		stream = inflated
	}
	limited := &io.LimitedReader{R: stream, N: mostUnpacked}
	for r := tar.NewReader(limited); len(members) <= program.MaxValues; {
		h, err := r.Next()
		if err != nil {
			return members, err == io.EOF && limited.N > 0 && len(members) > 0
		}
		switch h.Typeflag {
		case tar.TypeDir:
			members = append(members, member{name: h.Name, kind: paths.Dir})
		case tar.TypeSymlink:
			members = append(members, member{h.Name, paths.Link, h.Linkname})
		case tar.TypeReg:
			members = append(members, member{h.Name, paths.File, program.Decoded(io.ReadAll(r))})
		case tar.TypeXGlobalHeader:
		default:
			members = append(members, member{h.Name, paths.File, effect.Unknown})
		}
	}
	return nil, false
}

func zipMembers(data string) (members []member, ok bool) {
	r, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	if err != nil || len(r.File) > program.MaxValues {
		return nil, false
	}
	left := uint64(mostUnpacked)
	for _, f := range r.File {
		m := member{f.Name, paths.File, effect.Unknown}
		switch f.Mode().Type() {
		case fs.ModeDir:
			m.kind = paths.Dir
		case fs.ModeSymlink:
			m.kind = paths.Link
		}
		if content, err := f.Open(); err == nil && f.UncompressedSize64 <= left {
			left -= f.UncompressedSize64
			m.text = program.Decoded(io.ReadAll(content))
		}
		members = append(members, m)
	}
	return members, true
}
