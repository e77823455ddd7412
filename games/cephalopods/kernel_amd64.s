//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func expandAVX2(k *avx2, room []child, parents []board, first int) (children int)
//
// The stack frame holds the pips of each move's new die.
TEXT ·expandAVX2(SB), NOSPLIT, $48-72
	MOVQ k+0(FP), R8
	MOVQ room_base+8(FP), DI
	MOVQ parents_base+32(FP), SI
	MOVQ parents_len+40(FP), R9
	MOVQ first+56(FP), R10
	LEAQ (SI)(R9*4), R9
	MOVQ $0x0707070707070707, R11

	MOVQ $0x0101010101010101, AX
	MOVQ AX, 32(SP)
	MOVQ AX, 40(SP)
	VPXOR Y15, Y15, Y15
	VMOVQ R11, X14
	VPBROADCASTB X14, Y14 // 7 pips are too many
	MOVL $const_ringMask, AX
	VMOVD AX, X13
	VPBROADCASTD X13, Y13
	JMP more

parent:
	MOVL (SI), AX

	// Y0 = a byte for each place, in both halves.
	PDEPQ R11, AX, BX
	MOVL AX, CX
	SHRL $const_ringBits, CX
	VMOVQ BX, X0
	VPINSRB $8, CX, X0, X0
	VINSERTI128 $1, X0, Y0, Y0

	// Add up each capture. An empty neighbour counts 7, and so does a target that is not empty.
	VPCMPEQB Y15, Y0, Y1
	VPMOVMSKB Y1, R12
	VPANDN Y14, Y1, Y2
	VPAND Y14, Y1, Y1
	VPOR Y1, Y0, Y0
	VPSHUFB avx2_target(R8), Y2, Y2
	VPSHUFB avx2_taken+0(R8), Y0, Y3
	VPSHUFB avx2_taken+32(R8), Y0, Y4
	VPSHUFB avx2_taken+64(R8), Y0, Y5
	VPSHUFB avx2_taken+96(R8), Y0, Y0
	VPADDB Y3, Y2, Y2
	VPADDB Y5, Y4, Y4
	VPADDB Y0, Y2, Y2
	VPADDB Y4, Y2, Y2
	VMOVDQU Y2, (SP)
	VPCMPGTB Y2, Y14, Y2
	VPMOVMSKB Y2, DX

	// An empty place with no capture has a plain move. DX = all legal moves.
	VMOVD DX, X2
	VPBROADCASTD X2, Y2
	VPAND avx2_capturesAt(R8), Y2, Y2
	VPCMPEQD Y15, Y2, Y2
	VMOVMSKPS Y2, CX
	LEAL 256(CX), R13
	TESTL DX, avx2_capturesAt+32(R8)
	CMOVLEQ R13, CX
	ANDL R12, CX
	SHLQ $const_firstPlain, CX
	ORQ CX, DX
	JZ next

	// Y0 = the parent's images.
	BSWAPQ BX
	PEXTQ R11, BX, BX
	VMOVD AX, X0
	VPBROADCASTD X0, Y0
	VPANDN Y0, Y13, Y3 // the centre
	VMOVD BX, X1
	VPBROADCASTD X1, Y1
	VPBLENDD $0xf0, Y1, Y0, Y0
	VPAND Y13, Y0, Y0
	VPSLLVD avx2_left(R8), Y0, Y1
	VPSRLVD avx2_right(R8), Y0, Y0
	VPAND Y13, Y1, Y1
	VPOR Y3, Y0, Y0
	VPOR Y1, Y0, Y0
	VPSLLD $3, Y0, Y0
	VPOR avx2_numbers(R8), Y0, Y0

move:
	TZCNTQ DX, AX
	MOVBLZX (SP)(AX*1), BX
	LEAL (BX)(AX*8), BX
	SHLL $5, AX
	SHLL $5, BX
	VPAND avx2_kept(R8)(AX*1), Y0, Y1
	VPOR avx2_placed(R8)(BX*1), Y1, Y1
	VEXTRACTI128 $1, Y1, X2
	VPMINUD X2, X1, X1
	VPSHUFD $0x4e, X1, X2
	VPMINUD X2, X1, X1
	VPSHUFD $0xb1, X1, X2
	VPMINUD X2, X1, X1
	VMOVD X1, child_canonical(DI)
	MOVL R10, child_parent(DI)
	ADDQ $child__size, DI
	BLSRQ DX, DX
	JNZ move

next:
	ADDQ $4, SI
	INCL R10

more:
	CMPQ SI, R9
	JB parent

	SUBQ room_base+8(FP), DI
	SHRQ $3, DI
	MOVQ DI, children+64(FP)
	VZEROUPPER
	RET

// func mergeAVX2(k *avx2, slots []uint64, shift uint64, boards []board, sums []counts, size int, children []child, parents []counts) (newSize int)
//
// Whether a child is new cannot be predicted, so each child is also written to the
// shard's next entry, and the shard grows only for a new child.
TEXT ·mergeAVX2(SB), NOSPLIT, $8-152
	MOVQ k+0(FP), R8
	MOVQ slots_base+8(FP), R9
	MOVQ shift+32(FP), CX
	MOVQ boards_base+40(FP), R10
	MOVQ sums_base+64(FP), R11
	MOVQ size+88(FP), R12
	MOVQ children_base+96(FP), SI
	MOVQ children_len+104(FP), DI
	MOVQ parents_base+120(FP), R13
	LEAQ -child__size(SI)(DI*8), DI // the last child
	VPXOR Y15, Y15, Y15
	JMP more

child:
	// Fetch the slot of a later child.
	LEAQ 16*child__size(SI), AX
	CMPQ AX, DI
	CMOVQHI DI, AX
	MOVL child_canonical(AX), AX
	SHRL $3, AX
	IMUL3L $const_hashFactor, AX, AX
	SHRXL CX, AX, AX
	PREFETCHT0 (R9)(AX*8)

	// Y0 = the parent's counts, in the order of the child's images.
	MOVL child_canonical(SI), DX
	MOVL child_parent(SI), BX
	MOVL DX, AX
	ANDL $7, AX
	SHLL $5, AX
	SHLQ $5, BX
	VMOVDQU avx2_compose(R8)(AX*1), Y0
	VPERMD (R13)(BX*1), Y0, Y0

	SHRL $3, DX
	MOVL DX, (R10)(R12*4)
	MOVQ R12, AX
	SHLQ $5, AX
	VMOVDQU Y15, (R11)(AX*1)
	IMUL3L $const_hashFactor, DX, BX
	SHRXL CX, BX, BX
	SHLQ $32, DX
	ORQ R12, DX // the slot, if the child is new

probe:
	MOVQ (R9)(BX*8), R14
	MOVQ R14, AX
	TESTQ R14, R14
	CMOVQEQ DX, AX
	MOVQ AX, R15
	XORQ DX, R15
	SHRQ $32, R15
	JNZ collision

	MOVQ AX, (R9)(BX*8)
	CMPQ R14, $1
	ADCQ $0, R12
	MOVL AX, AX
	SHLQ $5, AX
	VPADDD (R11)(AX*1), Y0, Y0
	VMOVDQU Y0, (R11)(AX*1)
	ADDQ $child__size, SI

more:
	CMPQ SI, DI
	JBE child

	MOVQ R12, newSize+144(FP)
	VZEROUPPER
	RET

collision:
	INCQ BX
	CMPQ BX, slots_len+16(FP)
	JB probe
	XORL BX, BX
	JMP probe

#define ADD_PLACE(place) \
	MOVL AX, BX \
	SHRL $(3*place), BX \
	ANDL $7, BX \
	SHLL $5, BX \
	VPADDD (256*place)(DI)(BX*1), Y0, Y1 \
	VMOVDQU Y1, (256*place)(DI)(BX*1)

// func addFinalsAVX2(f *finals, boards []board, sums []counts, assumeOccupied board)
TEXT ·addFinalsAVX2(SB), NOSPLIT, $0-60
	MOVQ f+0(FP), DI
	MOVQ boards_base+8(FP), SI
	MOVQ boards_len+16(FP), CX
	MOVQ sums_base+32(FP), DX
	MOVL assumeOccupied+56(FP), R8
	LEAQ (SI)(CX*4), CX
	JMP more

board:
	MOVL (SI), AX
	MOVL AX, BX
	SHRL $1, BX
	ORL AX, BX
	SHRL $1, BX
	ORL AX, BX
	ORL R8, BX
	NOTL BX
	TESTL $const_lowBits, BX
	JNZ next

	VMOVDQU (DX), Y0
	ADD_PLACE(0)
	ADD_PLACE(1)
	ADD_PLACE(2)
	ADD_PLACE(3)
	ADD_PLACE(4)
	ADD_PLACE(5)
	ADD_PLACE(6)
	ADD_PLACE(7)
	ADD_PLACE(8)

next:
	ADDQ $4, SI
	ADDQ $32, DX

more:
	CMPQ SI, CX
	JB board
	VZEROUPPER
	RET
