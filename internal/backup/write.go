package backup

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/evofarm/evofarm/internal/portable"
)

// A Writer makes an archive, one problem at a time. The zip's directory comes
// last, so until Finish no tool takes what is written for a zip.
type Writer struct {
	zip       *zip.Writer
	manifest  Manifest
	paths     paths
	checksums bytes.Buffer
	// room is that of each problem's folder.
	room uint64
}

// NewWriter starts the archive of a farm.
func NewWriter(out io.Writer, farm string, settings []Setting) *Writer {
	w := &Writer{zip: zip.NewWriter(out), paths: paths{}, room: largestProblem, manifest: Manifest{
		Format: formatName, Version: formatVersion, Farm: farm, Created: time.Now().Truncate(time.Second),
		Settings: append([]Setting{}, settings...), Problems: []Listing{},
	}}
	// The fastest level takes the least from a search on the same cores.
	deflater, err := flate.NewWriter(nil, flate.BestSpeed)
	w.zip.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		deflater.Reset(to)
		return deflater, err
	})
	return w
}

// Add writes a problem.
func (w *Writer) Add(p Problem) error {
	listing := Listing{Game: p.Game, Name: p.Name, Folder: w.paths.folder("problems/"+portable.Name(p.Game), p.Name)}
	if p.Best != nil {
		listing.Best, listing.Score = w.paths.file("best/"+portable.Name(p.Game), p.Name, p.Best.Ending), p.Best.Score
		if err := w.put(listing.Best, p.Best.Data, largestProblem); err != nil {
			return err
		}
	}
	folder := folderWriter{Writer: w, allowance: allowance{folder: listing.Folder, limit: w.room}}
	p.Revisions = slices.Clone(p.Revisions)
	for i := range p.Revisions {
		folder.revision(&p.Revisions[i])
	}
	putJSON(&folder, problemFile, p, largestList)
	if errors.Is(folder.err, errTooLarge) {
		return fmt.Errorf("%w for a backup; lower keep.history or keep.revisions, and pull the answers meanwhile", folder.err)
	}
	// Unlike answers, populations can be had again, so they never fail a backup.
	for _, part := range p.Current().Parts {
		if part.Population == nil || folder.err != nil {
			continue
		}
		if putJSON(&folder, part.Folder+"/"+populationFile, part.Population, largestProblem); errors.Is(folder.err, errTooLarge) {
			folder.err = nil
			listing.PopulationsLeftOut++
		}
	}
	w.manifest.Problems = append(w.manifest.Problems, listing)
	return folder.err
}

// Finish makes the archive whole.
func (w *Writer) Finish() error {
	manifest, err := encode(w.manifest, true)
	if err == nil {
		err = w.put(manifestFile, manifest, largestList)
	}
	if err == nil {
		err = w.put(checksumsFile, w.checksums.Bytes(), largestChecksums)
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
	fmt.Fprintf(&w.checksums, "%x  %s\n", sha256.Sum256(data), name)
	return err
}

// A folderWriter writes in one problem's folder, up to the first error.
type folderWriter struct {
	*Writer
	allowance
	err error
}

// revision writes a revision's files, and notes in it where they are.
func (w *folderWriter) revision(r *Revision) {
	within, folder := paths{}, portable.Name(r.ID)
	ending := path.Ext(r.FileName)
	r.Path = within.file(folder+"/original", strings.TrimSuffix(r.FileName, ending), ending)
	w.put(r.Path, r.Data, largestFile)

	r.Parts = slices.Clone(r.Parts)
	for i := range r.Parts {
		part := &r.Parts[i]
		if part.Folder = folder; part.Name != "" {
			part.Folder = within.folder(folder+"/parts", string(part.Name))
		}
		putJSON(w, part.Folder+"/"+ledgerFile, part.Ledger, largestList)
		for _, hash := range slices.Sorted(maps.Keys(part.Answers)) {
			w.put(part.Folder+"/"+answersFolder+"/"+hash, part.Answers[hash], largestFile)
		}
	}
}

func (w *folderWriter) put(path string, data []byte, limit uint64) {
	if w.err == nil {
		w.err = w.spend(path, uint64(len(data)), limit)
	}
	if w.err == nil {
		w.err = w.Writer.put(w.folder+"/"+path, data, limit)
	}
}

func putJSON[Value any](w *folderWriter, path string, value Value, limit uint64) {
	if w.err != nil {
		return
	}
	// The lists are for people too. A population would double in size.
	var data []byte
	data, w.err = encode(value, limit == largestList)
	w.put(path, data, limit)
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
