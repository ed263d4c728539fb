package textfile

import (
	"bufio"
	"errors"
)

// AppendLine appends the next line, with its line break, and returns how many bytes it had.
// Memory stays bounded: of a line longer than limit, only a part that is longer too is kept.
func AppendLine(line []byte, r *bufio.Reader, limit int) (_ []byte, size int, err error) {
	for {
		part, err := r.ReadSlice('\n')
		if size <= limit {
			line = append(line, part...)
		}
		size += len(part)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
}
