package backup

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/files/portable"
)

// ErrLeftOut makes a Writer go on without an answer or an earlier revision, if
// the function that reads the answer or the revision's file returns it.
var ErrLeftOut = errors.New("left out of the backup")

// A Writer makes an archive, one problem at a time. The zip's directory comes
// last, so until Finish no tool takes what is written for a zip.
type Writer struct {
	zip       *zip.Writer
	manifest  Manifest
	paths     paths
	checksums bytes.Buffer
	// room is for the populations of each problem.
	room uint64
}

// NewWriter starts the archive of a farm.
func NewWriter(out io.Writer, farm Farm) *Writer {
	farm.Settings = append([]Setting{}, farm.Settings...)
	w := &Writer{zip: zip.NewWriter(out), paths: paths{}, room: maxTotalSize, manifest: Manifest{
		Format: formatName, Version: formatVersion, Farm: farm, Created: time.Now().Truncate(time.Second), Problems: []Listing{},
	}}
	// The fastest level leaves the most CPU time to a running search.
	deflater, err := flate.NewWriter(nil, flate.BestSpeed)
	w.zip.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		deflater.Reset(to)
		return deflater, err
	})
	return w
}

// Warn notes in the manifest something that the archive lacks.
func (w *Writer) Warn(warning string) {
	const maxWarnings = 100
	if len(w.manifest.Warnings) < maxWarnings && !slices.Contains(w.manifest.Warnings, warning) {
		w.manifest.Warnings = append(w.manifest.Warnings, warning)
	}
}

// Add writes a problem, and holds one of its files at a time.
func (w *Writer) Add(p Problem) (err error) {
	listing := Listing{Game: p.Game, Name: p.Name, Folder: w.paths.folder("problems/"+portable.Name(p.Game), p.Name)}
	// The submission is only a copy of answers that follow, so its size never fails a backup.
	if p.Best != nil && len(p.Best.Data) <= maxTotalSize {
		listing.Best = w.paths.file("best/"+portable.Name(p.Game), p.Name, p.Best.Ending)
		listing.Score = p.Best.Score
		if err := w.put(listing.Best, p.Best.Data, maxTotalSize); err != nil {
			return err
		}
	}
	var written []Revision
	for i, revision := range p.Revisions {
		err := w.revision(listing.Folder, &revision)
		if errors.Is(err, ErrLeftOut) && i < len(p.Revisions)-1 {
			continue
		}
		if err != nil {
			return err
		}
		written = append(written, revision)
	}
	p.Revisions = written
	if err := putList(w, listing.Folder+"/"+problemFile, p); err != nil {
		return err
	}
	listing.PopulationsLeftOut, err = w.populations(listing.Folder, p.Current())
	w.manifest.Problems = append(w.manifest.Problems, listing)
	return err
}

// Finish makes the archive whole.
func (w *Writer) Finish() error {
	err := putList(w, manifestFile, w.manifest)
	if err == nil {
		err = w.put(checksumsFile, w.checksums.Bytes(), maxChecksumsSize)
	}
	if err != nil {
		return err
	}
	return w.zip.Close()
}

func (w *Writer) put(name string, data []byte, limit uint64) error {
	if err := checkSize(name, uint64(len(data)), limit); err != nil {
		return err
	}
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: w.manifest.Created}
	header.SetMode(0o644)
	file, err := w.zip.CreateHeader(header)
	if err == nil {
		_, err = file.Write(data)
	}
	fmt.Fprintf(&w.checksums, "%s  %s\n", digest.Of(data), name)
	return err
}

// revision writes a revision's files in a problem's folder, and notes in r where they are.
func (w *Writer) revision(problemFolder string, r *Revision) error {
	within := paths{}
	folder := portable.Name(r.ID)
	ending := path.Ext(r.FileName)
	r.Path = within.file(folder+"/original", strings.TrimSuffix(r.FileName, ending), ending)
	data, err := r.Data()
	if err != nil {
		return err
	}
	if err := w.put(problemFolder+"/"+r.Path, data, maxFileSize); err != nil {
		return err
	}
	r.Parts = slices.Clone(r.Parts)
	for i := range r.Parts {
		part := &r.Parts[i]
		part.Folder = folder
		if part.Name != "" {
			part.Folder = within.folder(folder+"/parts", string(part.Name))
		}
		if err := w.answers(problemFolder+"/"+part.Folder, *part); err != nil {
			return err
		}
	}
	return nil
}

// answers writes a part's answers, and then a ledger that names only those.
func (w *Writer) answers(folder string, part Part) error {
	answers, err := part.Read()
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, entry := range answers.Ledger.Entries() {
		if _, tried := written[entry.Hash]; tried {
			continue
		}
		data, err := answers.Answer(entry.Hash)
		if err == nil {
			err = w.put(answerPath(folder, entry.Hash), data, maxFileSize)
		}
		if err != nil && !errors.Is(err, ErrLeftOut) {
			return err
		}
		written[entry.Hash] = err == nil
	}
	present := func(entries []Entry) []Entry {
		return slices.DeleteFunc(append([]Entry{}, entries...), func(e Entry) bool { return !written[e.Hash] })
	}
	ledger := answers.Ledger
	return putList(w, folder+"/"+ledgerFile, Ledger{present(ledger.History), present(ledger.RunnersUp), present(ledger.Rejects)})
}

// populations writes a revision's populations, and counts those for which there is no room. A
// search can make a population again.
func (w *Writer) populations(problemFolder string, current Revision) (leftOut int, _ error) {
	room := w.room
	for _, part := range current.Parts {
		if part.Population == nil {
			continue
		}
		population, err := part.Population()
		if err != nil {
			return 0, err
		}
		if population == nil {
			continue
		}
		// Indenting would double its size.
		data, err := encode(population, false)
		if err != nil {
			return 0, err
		}
		if uint64(len(data)) > room {
			leftOut++
			continue
		}
		room -= uint64(len(data))
		if err := w.put(problemFolder+"/"+part.Folder+"/"+populationFile, data, maxTotalSize); err != nil {
			return 0, err
		}
	}
	return leftOut, nil
}

// putList writes JSON that is for people too.
func putList[Value any](w *Writer, name string, value Value) error {
	data, err := encode(value, true)
	if err != nil {
		return err
	}
	return w.put(name, data, maxListSize)
}

func encode[Value any](value Value, indented bool) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if indented {
		encoder.SetIndent("", "  ")
	}
	err := encoder.Encode(value)
	return data.Bytes(), err
}
