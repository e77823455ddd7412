package queue

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evofarm/evofarm/internal/access"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// WriteConfig writes a config file that gives an outside nats-server the users
// and the certificate of an embedded one. The certificate goes beside it.
func WriteConfig(path, farmToken string, certificate tls.Certificate) error {
	pemPath, err := filepath.Abs(path + ".pem")
	if err != nil {
		return err
	}
	if err := access.WriteCertificate(pemPath, certificate); err != nil {
		return err
	}
	// A JWT holds the time of its making, and a changed file means a restart of the
	// server. So a file that was written for the same token and permissions stays.
	permissions := must(json.Marshal(workerScope(must(workerKey(farmToken).PublicKey()))))
	heading := fmt.Appendf(nil, "# Written by evofarm, edition %.8x\n", sha256.Sum256(append(permissions, pemPath...)))
	if old, err := os.ReadFile(path); err == nil && bytes.HasPrefix(old, heading) {
		return nil
	}
	content := fmt.Appendf(heading, "%stls: {cert_file: %q, key_file: %[2]q}\nallow_non_tls: true\n", usersConfig(farmToken), pemPath)
	return atomicfile.Write(path, content, 0o600)
}
