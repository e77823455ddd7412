package plugin

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"fmt"
)

// The halves of a platform, by Go's names for them.
var (
	systems    = []string{"linux", "darwin", "windows", "freebsd", "netbsd", "openbsd"}
	processors = []string{"amd64", "arm64", "386", "arm", "riscv64", "ppc64le", "s390x", "loong64"}
)

// platform returns the platform of the native programs and libraries among paths.
func (s *source) platform(paths []string) (string, error) {
	var platform, firstFile string
	for _, name := range paths {
		switch own := platformOf(s.contents[s.files[name].Hash]); {
		case own == "" || own == platform:
		case platform == "":
			platform = own
			firstFile = name
		default:
			return "", fmt.Errorf("%s is for %s, but %s is for %s; remove one, or give a platform", firstFile, platform, name, own)
		}
	}
	return platform, nil
}

// platformOf tells which platform a native program or library is for. It is
// empty for any other file.
func platformOf(content []byte) string {
	system, processor := nativeTarget(content)
	if processor == "" {
		return ""
	}
	return system + "/" + processor
}

func nativeTarget(content []byte) (system, processor string) {
	const elfHeader, peOffset = 20, 0x3c
	order := binary.LittleEndian
	switch {
	case len(content) >= elfHeader && bytes.HasPrefix(content, []byte(elf.ELFMAG)):
		system = "linux"
		if elf.OSABI(content[elf.EI_OSABI]) == elf.ELFOSABI_FREEBSD {
			system = "freebsd"
		}
		machine := order.Uint16(content[18:])
		if elf.Data(content[elf.EI_DATA]) == elf.ELFDATA2MSB {
			machine = binary.BigEndian.Uint16(content[18:])
		}
		return system, map[elf.Machine]string{
			elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64", elf.EM_386: "386", elf.EM_ARM: "arm",
			elf.EM_RISCV: "riscv64", elf.EM_PPC64: "ppc64le", elf.EM_S390: "s390x", elf.EM_LOONGARCH: "loong64",
		}[elf.Machine(machine)]
	case len(content) >= 8 && order.Uint32(content) == macho.Magic64:
		return "darwin", map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[macho.Cpu(order.Uint32(content[4:]))]
	case len(content) >= peOffset+4 && bytes.HasPrefix(content, []byte("MZ")):
		header := content[min(uint64(order.Uint32(content[peOffset:])), uint64(len(content))):]
		if len(header) >= 6 && bytes.HasPrefix(header, []byte("PE\x00\x00")) {
			return "windows", map[uint16]string{
				pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64", pe.IMAGE_FILE_MACHINE_I386: "386",
			}[order.Uint16(header[4:])]
		}
	}
	return "", ""
}
