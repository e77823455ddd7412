package coordinator

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/wire"
)

// servePackage finds any package that is kept.
func (c *Coordinator) servePackage(_ context.Context, request wire.PackageRequest) (plugin.Package, error) {
	for _, record := range c.library.Load().records {
		for _, kept := range slices.Backward(record.Packages) {
			if kept.Package.Hash() == request.Hash {
				return *kept.Package, nil
			}
		}
	}
	return plugin.Package{}, errors.New("this farm has no such package")
}

// A slicer hands out packages' files in pieces. It reads each from the store
// once for all the workers that are fetching it.
type slicer struct {
	read func(ctx context.Context, hash string) ([]byte, error)

	mu    sync.Mutex
	files map[string]*slicedFile
}

type slicedFile struct {
	content func() ([]byte, error)
	expiry  *time.Timer
}

// slicedLife is how long a file stays in memory after its latest piece went out.
const slicedLife = 5 * time.Second

func (s *slicer) piece(ctx context.Context, piece wire.Piece) ([]byte, error) {
	content, err := s.open(ctx, piece.Hash).content()
	if err != nil {
		s.forget(piece.Hash)
		return nil, err
	}
	rest := content[max(0, min(piece.Offset, int64(len(content)))):]
	return rest[:min(len(rest), wire.PieceBytes)], nil
}

func (s *slicer) open(ctx context.Context, hash string) *slicedFile {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.files[hash]
	if file == nil {
		file = &slicedFile{
			content: sync.OnceValues(func() ([]byte, error) { return s.read(ctx, hash) }),
			expiry:  time.AfterFunc(slicedLife, func() { s.forget(hash) }),
		}
		s.files[hash] = file
	}
	file.expiry.Reset(slicedLife)
	return file
}

func (s *slicer) forget(hash string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.files, hash)
}
