package archive

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/paths"
)

// runCompressor replaces each file with its compressed or restored form. The
// content is carried over as it is, so that a round trip gives the file back.
func runCompressor(c *program.Call) {
	restores := c.Has("-d") || strings.Contains(c.Name, "un")
	suffix, keeps := compressedSuffix(c.Name)
	suffix = cmp.Or(c.ValueText("-S"), suffix)
	keeps = c.Has("-k") || keeps && !c.Has("--rm")
	for _, w := range c.Operands {
		if c.Has("-r") && c.Kind(w.Text) == paths.Dir {
			w.Text = c.List(w.Text, true, paths.Tree{Pick: func(e *paths.Entry) bool {
				return pick.IsSearchable(e) && strings.HasSuffix(e.Name, suffix) == restores
			}})
		}
		c.Apply(program.RoleRead, w)
		if w.Text == "-" || c.Has("-c", "-t", "-l") || c.Kind(w.Text) == paths.Dir {
			continue
		}
		result, named := c.Value("-o")
		switch {
		case named:
		case restores:
			result = w.With(c.MapText(w.Text, restoredName))
		default:
			result = w.With(w.Text + suffix)
		}
		if c.HoldsList(w.Text) {
			c.Alter(result, effect.Replace)
		} else {
			files.WriteCopy(c, files.Transfer{From: w, To: result}, true, false)
		}
		if !keeps && result.Text != w.Text {
			c.Change(c.Record(effect.Access{Op: effect.Delete, Word: w, Moved: true}, false), paths.View.Remove)
		}
	}
}

// compressorOutput passes on an archive that this call made, since tar reads it compressed or not.
func compressorOutput(c *program.Call) string {
	if text := c.Contents(c.Operands); archivesOf(c)[text] != nil {
		return text
	}
	return effect.Unknown
}

// compressedSuffix returns the suffix that a compressor adds, and whether it keeps its input.
func compressedSuffix(name string) (suffix string, keeps bool) {
	name = strings.Replace(name, "un", "", 1)
	suffixes := map[string]string{"bzip2": ".bz2", "xz": ".xz", "lzma": ".lzma", "compress": ".Z", "zstd": ".zst", "lz4": ".lz4", "brotli": ".br"}
	return cmp.Or(suffixes[name], ".gz"), program.HasField("zstd lz4 brotli", name)
}

func restoredName(name string) string {
	extension := path.Ext(name)
	if program.HasField(".tgz .tbz .tbz2 .txz .tzst", extension) {
		return strings.TrimSuffix(name, extension) + ".tar"
	}
	return strings.TrimSuffix(name, extension)
}
