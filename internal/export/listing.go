package export

import (
	"path"
	"path/filepath"

	"github.com/evofarm/evofarm/internal/digest"
)

// A Listing tells which game's answer a pulled file is. It caches the manifests,
// by folder.
type Listing map[string]manifest

// Game returns the game that a manifest gives for a file, or "" if none lists the
// file. shared means that the folder has another game's answer of that name too.
func (l Listing) Game(filePath string) (game string, shared bool) {
	key, listed, records := l.find(filePath)
	if listed.Problem == "" {
		return "", false
	}
	baseName := path.Base(key)
	for name := range records {
		shared = shared || name != baseName && path.Base(name) == baseName
	}
	return listed.game(), shared
}

// Has reports whether a manifest lists a file as an answer.
func (l Listing) Has(filePath string) bool {
	_, listed, _ := l.find(filePath)
	return listed.Problem != ""
}

// Matches reports whether a file is as a pull wrote it.
func (l Listing) Matches(filePath string, data []byte) bool {
	_, listed, _ := l.find(filePath)
	return listed.SHA256 != "" && listed.SHA256 == digest.Of(data)
}

// find returns a file's record, its key, and all records of its manifest.
func (l Listing) find(filePath string) (name string, listed record, records map[string]record) {
	absolute, err := filepath.Abs(filePath)
	if err != nil {
		return "", record{}, nil
	}
	folder := filepath.Dir(absolute)
	name = filepath.Base(absolute)
	records = l.records(folder)
	if records[name].Problem == "" {
		name = filepath.Base(folder) + "/" + name
		records = l.records(filepath.Dir(folder))
	}
	return name, records[name], records
}

func (l Listing) records(folder string) map[string]record {
	if _, read := l[folder]; !read {
		l[folder], _ = (&Folder{path: folder}).readManifest() // An unreadable manifest lists nothing.
	}
	return l[folder].Answers
}
