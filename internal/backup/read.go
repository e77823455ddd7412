package backup

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/codec"
)

// Signature is how a zip begins.
const Signature = "PK\x03\x04"

// A Reader is an open archive. Unless a context ends, its errors are catalogue.ErrUnusable.
type Reader struct {
	Manifest
	name  string
	index *index
}

// Open reads an archive's manifest. The name is for errors.
func Open(name string, from io.ReaderAt, size int64) (r *Reader, err error) {
	r = &Reader{name: name}
	if r.index, err = newIndex(from, size); err == nil {
		err = r.readManifest()
	}
	if err != nil {
		return nil, catalogue.Unusable(name, err)
	}
	return r, nil
}

func (r *Reader) readManifest() error {
	data, err := r.index.unpack(manifestFile, largestList)
	if err != nil {
		return err
	}
	// A later version may differ in all but these.
	var head struct {
		Format  string `json:"format"`
		Version int    `json:"version"`
	}
	if json.Unmarshal(data, &head) != nil || head.Format != formatName || head.Version < 1 {
		return fmt.Errorf("%w: its %s is not that of one", errForeign, manifestFile)
	}
	if head.Version > formatVersion {
		return fmt.Errorf("backup format version %d was %w; this one reads up to version %d, so upgrade it", head.Version, codec.ErrNewer, formatVersion)
	}
	if err := r.index.readChecksums(); err != nil {
		return err
	}
	if err := r.index.match(manifestFile, hashOf(data)); err != nil {
		return err
	}
	if err = json.Unmarshal(data, &r.Manifest); err == nil {
		err = r.validate()
	}
	if err != nil {
		return edited("%s: %w", manifestFile, err)
	}
	return nil
}

// Strays lists the files that someone has added to the archive. They are never read.
func (r *Reader) Strays() []string { return r.index.strays() }

// Verify checks that every file is as it was written.
func (r *Reader) Verify(ctx context.Context) error { return r.verifyAllBut(ctx, nil) }

// Check is Verify, and also checks that every game and problem can be read.
func (r *Reader) Check(ctx context.Context) error {
	seen := map[string]bool{}
	for _, listing := range r.Games {
		if _, err := r.readGame(listing, seen); err != nil {
			return err
		}
	}
	for _, listing := range r.Problems {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := r.read(listing, seen); err != nil {
			return err
		}
	}
	return r.verifyAllBut(ctx, seen)
}

func (r *Reader) verifyAllBut(ctx context.Context, seen map[string]bool) error {
	for _, name := range slices.Sorted(maps.Keys(r.index.checksums)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if seen[name] {
			continue
		}
		checksum, err := r.index.checksum(name)
		if err == nil {
			err = r.index.match(name, checksum)
		}
		if err != nil {
			return catalogue.Unusable(r.name, err)
		}
	}
	return nil
}

// Problem reads one of the manifest's problems.
func (r *Reader) Problem(listing Listing) (Problem, error) { return r.read(listing, map[string]bool{}) }

func (r *Reader) read(listing Listing, seen map[string]bool) (p Problem, err error) {
	folder := folderReader{index: r.index, allowance: allowance{folder: listing.Folder, limit: largestProblem}, seen: seen}
	getJSON(&folder, problemFile, &p, largestList)
	if folder.err == nil {
		if err := p.validate(listing); err != nil {
			folder.err = edited("%s/%s: %w", listing.Folder, problemFile, err)
		}
	}
	for i := range p.Revisions {
		revision := &p.Revisions[i]
		revision.Data = folder.get(revision.Path, largestFile)
		for j := range revision.Parts {
			folder.part(&revision.Parts[j])
		}
	}
	if folder.err != nil {
		return Problem{}, catalogue.Unusable(r.name, folder.err)
	}
	return p, nil
}

// A folderReader reads in one problem's folder, up to the first error.
type folderReader struct {
	index *index
	allowance
	// seen keeps one file from being unpacked over and over.
	seen map[string]bool
	err  error
}

func (r *folderReader) part(part *Part) {
	getJSON(r, part.Folder+"/"+ledgerFile, &part.Ledger, largestList)
	part.Answers = map[string][]byte{}
	for _, entry := range part.Ledger.Entries() {
		if _, read := part.Answers[entry.Hash]; read || r.err != nil {
			continue
		}
		path := part.Folder + "/" + answersFolder + "/" + entry.Hash
		if part.Answers[entry.Hash] = r.get(path, largestFile); r.err == nil && r.index.checksums[r.folder+"/"+path] != entry.Hash {
			r.err = edited("%s/%s is not the answer with that hash", r.folder, path)
		}
	}
	if path := part.Folder + "/" + populationFile; r.index.has(r.folder + "/" + path) {
		part.Population = &Population{}
		if getJSON(r, path, part.Population, largestProblem); r.err == nil && !part.Population.isSane() {
			r.err = edited("%s/%s has an impossible count", r.folder, path)
		}
	}
}

func (r *folderReader) get(path string, limit uint64) (data []byte) {
	name := r.folder + "/" + path
	switch {
	case r.err != nil:
	case !r.index.has(name):
		r.err = edited("%s is missing", name)
	case r.seen[name]:
		r.err = edited("%s is used twice", name)
	default:
		r.seen[name] = true
		if r.err = r.spend(path, r.index.files[name].UncompressedSize64, limit); r.err == nil {
			data, r.err = r.index.read(name, limit)
		}
	}
	return data
}

func getJSON[Value any](r *folderReader, path string, value *Value, limit uint64) {
	if data := r.get(path, limit); r.err == nil {
		if err := json.Unmarshal(data, value); err != nil {
			r.err = edited("%s/%s: %w", r.folder, path, err)
		}
	}
}
