#include "go_asm.h"
#include "textflag.h"

// These are subtractFrom and integrateFrom, operation for operation. AX is the column.

// func subtractAVX2(rows *gauge, ground []int32, v float64)
TEXT ·subtractAVX2(SB), NOSPLIT, $0-40
	MOVQ  ground_len+16(FP), CX
	TESTQ CX, CX
	JZ    done
	MOVQ  rows+0(FP), DX
	MOVQ  ground_base+8(FP), SI
	MOVQ  gauge_base(DX), R8
	MOVQ  gauge_descent(DX), R9
	MOVQ  gauge_twist(DX), R10
	MOVQ  gauge_u(DX), R11
	MOVQ  gauge_below(DX), DI
	MOVQ  gauge_highest(DX), BX
	XORQ  AX, AX

	VBROADCASTSD v+32(FP), Y7

loop:
	VMULPD    (R9)(AX*8), Y7, Y0
	VADDPD    (R8)(AX*8), Y0, Y0
	VMINPD    (R11)(AX*8), Y7, Y1
	VMULPD    (R10)(AX*8), Y1, Y1
	VADDPD    Y1, Y0, Y0
	VCVTDQ2PD (SI)(AX*4), Y1
	VSUBPD    Y0, Y1, Y0
	VMOVUPD   Y0, (DI)(AX*8)
	VMAXPD    (BX)(AX*8), Y0, Y0
	VMOVUPD   Y0, (BX)(AX*8)
	ADDQ      $4, AX
	CMPQ      AX, CX
	JLT       loop
	VZEROUPPER

done:
	RET

// ALONG leaves (west*(west+east) + east*east) * weight in west.
#define ALONG(west, east, weight) \
	VADDPD east, west, Y8   \
	VMULPD Y8, west, west   \
	VMULPD east, east, east \
	VADDPD east, west, west \
	VMULPD weight, west, west

// func integrateAVX2(rows *gauge, columns int, forSums, forDifferences float64)
TEXT ·integrateAVX2(SB), NOSPLIT, $0-32
	MOVQ  columns+8(FP), CX
	TESTQ CX, CX
	JZ    done
	MOVQ  rows+0(FP), DX
	MOVQ  gauge_above(DX), SI
	MOVQ  gauge_below(DX), BX
	MOVQ  gauge_squares(DX), DI
	XORQ  AX, AX

	VBROADCASTSD forSums+16(FP), Y6
	VBROADCASTSD forDifferences+24(FP), Y7

loop:
	VMOVUPD (BX)(AX*8), Y2
	VMOVUPD 8(BX)(AX*8), Y3
	VMOVUPD (SI)(AX*8), Y4
	VMOVUPD 8(SI)(AX*8), Y5
	VADDPD  Y4, Y2, Y0
	VADDPD  Y5, Y3, Y1
	VSUBPD  Y4, Y2, Y2
	VSUBPD  Y5, Y3, Y3
	ALONG(Y0, Y1, Y6)
	ALONG(Y2, Y3, Y7)
	VADDPD  Y2, Y0, Y0
	VADDPD  (DI)(AX*8), Y0, Y0
	VMOVUPD Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     loop
	VZEROUPPER

done:
	RET
