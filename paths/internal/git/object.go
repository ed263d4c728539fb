package git

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math"
	"sort"
	"strings"

	"github.com/bulkhead/bulkhead/internal/sys"
)

// This file reads the first line of one commit. With the index's cache tree
// that proves that nothing is staged, which is the usual state, with no process.

// readTreeOf returns the id of a commit's tree. It returns "" if the commit
// is not stored whole in the repository's own objects.
func (r *Repository) readTreeOf(commitHex string) string {
	id, err := hex.DecodeString(commitHex)
	if err != nil || len(id) < sha1.Size {
		return ""
	}
	objects := r.Common() + "/objects/"
	text := inflateStart(objects+commitHex[:2]+"/"+commitHex[2:], 0)
	if text != "" {
		_, text, _ = strings.Cut(text, "\x00") // after the type and the size
	} else {
		text = readPackedCommit(objects+"pack/", id)
	}
	line, _, _ := strings.Cut(text, "\n")
	treeHex, ok := strings.CutPrefix(line, "tree ")
	tree, err := hex.DecodeString(treeHex)
	if !ok || err != nil {
		return ""
	}
	return string(tree)
}

// inflateStart returns the first bytes of the compressed data at an offset of a file.
func inflateStart(path string, offset int64) string {
	f, err := sys.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	inflater, err := zlib.NewReader(io.NewSectionReader(&f, offset, f.Size-offset))
	if err != nil {
		return ""
	}
	var start [128]byte
	n, _ := io.ReadFull(inflater, start[:]) // what is cut short has no tree line
	return string(start[:n])
}

// readPackedCommit returns the start of a commit in one of the packs of dir, unless it is a delta.
func readPackedCommit(dir string, id []byte) (text string) {
	_ = sys.ReadDir(dir, func(name []byte, _ uint32) bool { // what cannot be read is left to git
		pack, isIndex := strings.CutSuffix(dir+string(name), ".idx")
		if !isIndex {
			return true
		}
		offset, found := findInPack(pack+".idx", id)
		if !found {
			return true
		}
		if start, ok := commitDataAt(pack+".pack", offset); ok {
			text = inflateStart(pack+".pack", start)
		}
		return false
	})
	return text
}

// findInPack returns an object's offset from a pack's index of version 2, as
// gitformat-pack(5) describes it. It does not find those past 2 GiB.
func findInPack(index string, id []byte) (offset int64, found bool) {
	f, err := sys.Open(index)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	at := func(offset int64, n int) []byte {
		b := make([]byte, n)
		_, _ = f.ReadAt(b, offset) // zeros match nothing
		return b
	}
	const idsAt = 8 + 256*4
	if string(at(0, 8)) != "\xfftOc\x00\x00\x00\x02" {
		return 0, false
	}
	count, size := int64(binary.BigEndian.Uint32(at(idsAt-4, 4))), int64(len(id))
	i, found := sort.Find(int(count), func(i int) int { return bytes.Compare(id, at(idsAt+int64(i)*size, len(id))) })
	offset = int64(binary.BigEndian.Uint32(at(idsAt+count*(size+4)+int64(i)*4, 4)))
	return offset, found && offset <= math.MaxInt32
}

// commitDataAt skips the header of the packed object at offset, if that is a whole commit.
func commitDataAt(pack string, offset int64) (start int64, ok bool) {
	f, err := sys.Open(pack)
	if err != nil {
		return 0, false
	}
	defer f.Close()
	var header [binary.MaxVarintLen64]byte
	if _, err := f.ReadAt(header[:], offset); err != nil {
		return 0, false
	}
	const typeCommit = 1
	_, length := binary.Uvarint(header[:])
	return offset + int64(length), length > 0 && header[0]>>4&7 == typeCommit
}
