package guest

import (
	"encoding/binary"
	"fmt"
	"math"
)

const pageBytes = 64 << 10

var little = binary.LittleEndian

// A memory is an instance's linear memory. Keeping it here lets states be
// copied in and out with no call.
type memory struct {
	bytes []byte
	limit uint64
	// used is set if the spare capacity of bytes still has an earlier instance's data.
	used bool
}

// Reallocate traps at the limit. A refusal would be worse: address 0 is writable,
// so a module that does not check what malloc returns would go on, and go wrong.
func (m *memory) Reallocate(size uint64) []byte {
	if size > m.limit {
		panic(fault{fmt.Errorf("it asked for more than its %d MB of memory", m.limit>>20)})
	}
	if size > uint64(cap(m.bytes)) {
		m.bytes = append(make([]byte, 0, min(m.limit, size+size/2+4*pageBytes)), m.bytes...)
		m.used = false
	}
	if m.used {
		clear(m.bytes[len(m.bytes):size])
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *memory) Free() {}

// at returns a part of the memory, which is valid until the next call into the module.
func (m *memory) at(address uint32, size int) []byte {
	end := uint64(address) + uint64(size)
	if end > uint64(len(m.bytes)) {
		panic(fault{fmt.Errorf("it points to %d bytes at address %d, outside its memory", size, address)})
	}
	return m.bytes[address:end:end]
}

// A region is memory that the module has allocated for the host.
type region struct {
	address uint32
	size    int
}

func float64At(bytes []byte) float64 { return math.Float64frombits(little.Uint64(bytes)) }
func float32At(bytes []byte) float32 { return math.Float32frombits(little.Uint32(bytes)) }

// keptOutput is how much of what a module prints is shown with a fault.
const keptOutput = 2 << 10

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data[max(0, len(data)-keptOutput):]...)
	*t = (*t)[max(0, len(*t)-keptOutput):]
	return len(data), nil
}
