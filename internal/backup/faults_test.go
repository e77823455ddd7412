package backup

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/digest"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
)

const (
	town     = "problems/maze/town/"
	revision = town + "0123456789ab/"
)

func expectRefusal(t *testing.T, archive []byte, want string) {
	t.Helper()
	if _, err := open(t, archive); !errors.Is(err, problemfile.ErrUnusable) || !strings.HasPrefix(err.Error(), "farm.zip: ") || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %q", err, want)
	}
}

func TestNoPartOfAnArchivePassesForOne(t *testing.T) {
	archive := write(t, sample("town", ""))
	for length := len(signature); length < len(archive); length++ {
		expectRefusal(t, archive[:length], "cut short")
	}
}

func TestForeignFilesAreRefused(t *testing.T) {
	expectRefusal(t, nil, "not a zip file")
	expectRefusal(t, []byte("#R.L#\n"), "not a zip file")
	expectRefusal(t, folder{"a.map": ""}.zip(t), "no manifest.json")
	expectRefusal(t, folder{"manifest.json": `{"version": "1.0"}`}.zip(t), "not an evofarm backup")
	expectRefusal(t, folder{"a/manifest.json": "", "b/manifest.json": ""}.zip(t), "zip one backup alone")
	expectRefusal(t, folder{"manifest.json": `{"format": "evofarm backup", "version": 2, "problems": 7}`}.zip(t),
		"version 2 was written by a newer evofarm")
}

func TestEditsAreRefusedEvenWithNewChecksums(t *testing.T) {
	files := unzip(t, write(t, sample("town", "")))
	for _, edit := range []struct{ file, old, new, want string }{
		{manifestFile, `"farm2345"`, `"../x"`, "not a farm's ID"},
		{manifestFile, `"problems": [`, `"problems": [{"game": "maze", "name": "town"},`, "twice"},
		{manifestFile, `"name": "town"`, `"name": "city"`, "not the problem that the manifest lists"},
		{town + problemFile, `"file_name": "town.map"`, `"file_name": "../town.map"`, "cannot have the file"},
		{town + problemFile, `"id": "0123456789ab"`, `"id": "a/b"`, "malformed"},
		{town + problemFile, `"revisions"`, `"other"`, "no revision"},
		{town + problemFile, `"parts"`, `"other"`, "no part"},
		{town + problemFile, `"parts": [`, `"parts": [{"name": ""},`, "twice"},
		{town + problemFile, `"parts": [`, `"parts": [{"name": "x", "folder": "0123456789ab"},`, "used twice"},
		{town + problemFile, `"path": "`, `"path": "../../../`, "is missing"},
		{revision + ledgerFile, `"history": [`, `"history": [{"sha256": "` + digest.Of([]byte("best\n")) + `"},`, "twice"},
		{manifestFile, `"farm":`, `"restored": ["../x"], "farm":`, "not a farm's ID"},
		{revision + ledgerFile, "9223372036854775807", "9223372036854775808", ledgerFile},
		{revision + "answers/" + digest.Of([]byte("best\n")), "best", "rest", "not the answer with that hash"},
		{revision + populationFile, `"members":[`, `"members":[{},`, "a member lacks its fields"},
		{revision + populationFile, `"cpu_seconds":0.1`, `"cpu_seconds":1e308`, "impossible count"},
	} {
		edited := maps.Clone(files)
		edited[edit.file] = strings.Replace(files[edit.file], edit.old, edit.new, 1)
		edited.resum()
		expectRefusal(t, edited.zip(t), edit.want)
	}
}

func TestBombsAreNotUnpacked(t *testing.T) {
	testenv.Slow(t)
	files := unzip(t, write(t, sample("town", "")))
	// declare gives a file a size that is not that of its content.
	declare := func(name string, size uint64) []byte {
		others := maps.Clone(files)
		delete(others, name)
		return others.zip(t, func(w *zip.Writer) {
			file, err := w.CreateRaw(&zip.FileHeader{Name: name, CompressedSize64: uint64(len(files[name])), UncompressedSize64: size})
			check(t, err)
			_, err = fmt.Fprint(file, files[name])
			check(t, err)
		})
	}
	for name := range files {
		expectRefusal(t, declare(name, 1<<40), name+" is larger than the limit")
		expectRefusal(t, declare(name, 1), name+": zip: not a valid zip file")
	}

	archive := files.zip(t)
	if _, err := newIndex(bytes.NewReader(archive), int64(len(archive)), 100); !errors.Is(err, errTooLarge) {
		t.Errorf("a long list of files gave %v", err)
	}

	// Files that share their packed bytes add up to more than the zip.
	overlapping := files.zip(t)
	const packedSizeAt = 20
	entry := bytes.Index(overlapping, []byte("PK\x01\x02"))
	binary.LittleEndian.PutUint32(overlapping[entry+packedSizeAt:], uint32(len(overlapping)))
	expectRefusal(t, overlapping, "its files overlap")

	expectRefusal(t, files.zip(t, func(w *zip.Writer) {
		_, err := w.Create(manifestFile)
		check(t, err)
	}), "manifest.json twice")
}

func TestAProblemsPopulationsShareOneLimit(t *testing.T) {
	files := unzip(t, write(t, sample("isle", "north", "south")))
	const name = "problems/maze/isle/0123456789ab/parts/north/" + populationFile
	delete(files, name)
	expectRefusal(t, files.zip(t, func(w *zip.Writer) {
		_, err := w.CreateRaw(&zip.FileHeader{Name: name, UncompressedSize64: maxTotalSize})
		check(t, err)
	}), "populations in problems/maze/isle is larger than the limit of 1024 MB")
}
