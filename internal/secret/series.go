package secret

import (
	"slices"
	"strconv"
)

// A Series masks several settings files so that diff can compare them. Its zero value is ready for use.
type Series struct {
	seen map[slot][]string
}

// A slot is the place of a masked piece: its key, and how many pieces of that key come before it in its file.
type slot struct {
	key   string
	index int
}

// View is like [View], but a secret that differs from its key's in the first file gets a mark with a number.
func (s *Series) View(text, template []byte) []byte {
	if s.seen == nil {
		s.seen = make(map[slot][]string)
	}
	counts := make(map[string]int)
	v := viewer{public: values(string(template)), hide: func(key, piece string) string {
		if key == "" {
			return Mark
		}
		at := slot{key, counts[key]}
		counts[key]++
		if !slices.Contains(s.seen[at], piece) {
			s.seen[at] = append(s.seen[at], piece)
		}
		if n := slices.Index(s.seen[at], piece); n > 0 {
			return MarkPrefix + ":" + strconv.Itoa(n+1) + "]"
		}
		return Mark
	}}
	return []byte(v.view(string(text)))
}
