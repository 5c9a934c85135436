#include "go_asm.h"
#include "textflag.h"

// GROUP decodes eight heights. AX is the group's code, Y12 the running sum of the residuals in every lane.
//
// A running sum takes three steps: within pairs of lanes, within fours, and from the lower half to the upper.
// Metres are computed in float64 and without a fused multiply-add, exactly as Info.Metres does.
#define GROUP \
	IMUL3Q       $unpacking__size, AX, AX            \
	ADDQ         R8, AX                              \
	MOVQ         unpacking_half(AX), R9              \
	VMOVDQU      (SI), X0                            \
	VINSERTI128  $1, (SI)(R9*1), Y0, Y0              \
	ADDQ         unpacking_whole(AX), SI             \
	VPSHUFB      unpacking_bytes(AX), Y0, Y0         \
	VPSLLVD      unpacking_left(AX), Y0, Y0          \
	VPSRAVD      unpacking_right(AX), Y0, Y0         \
	VPSLLQ       $32, Y0, Y1                         \
	VPADDD       Y1, Y0, Y0                          \
	VPSLLDQ      $8, Y0, Y1                          \
	VPSHUFD      $0xf0, Y1, Y1                       \
	VPADDD       Y1, Y0, Y0                          \
	VPSHUFD      $0xff, Y0, Y1                       \
	VPERM2I128   $0x08, Y1, Y1, Y1                   \
	VPADDD       Y1, Y0, Y0                          \
	VPERMD       Y0, Y13, Y1                         \
	VPADDD       Y12, Y0, Y0                         \
	VPADDD       Y1, Y12, Y12                        \
	VPADDD       (BX), Y0, Y0                        \
	VMOVDQU      Y0, (4*const_TileSamples)(BX)       \
	VEXTRACTI128 $1, Y0, X1                          \
	VCVTDQ2PD    X0, Y0                              \
	VCVTDQ2PD    X1, Y1                              \
	VMULPD       Y15, Y0, Y0                         \
	VMULPD       Y15, Y1, Y1                         \
	VADDPD       Y14, Y0, Y0                         \
	VADDPD       Y14, Y1, Y1                         \
	VCVTPD2PSY   Y0, X0                              \
	VCVTPD2PSY   Y1, X1                              \
	VMOVUPS      X0, (DI)                            \
	VMOVUPS      X1, 16(DI)                          \
	ADDQ         $32, BX                             \
	ADDQ         $32, DI

// func unfilterAVX2(dst *float32, above *int32, pairs, packed *byte, table *[16]unpacking, base, step float64)
TEXT ·unfilterAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst+0(FP), DI
	MOVQ         above+8(FP), BX
	MOVQ         pairs+16(FP), DX
	MOVQ         packed+24(FP), SI
	MOVQ         table+32(FP), R8
	VBROADCASTSD base+40(FP), Y14
	VBROADCASTSD step+48(FP), Y15
	VPCMPEQD     Y13, Y13, Y13 // all ones, so VPERMD picks the last lane
	VPXOR        Y12, Y12, Y12
	MOVQ         $const_widthBytes, CX

pair:
	MOVBLZX (DX), AX
	ANDL    $15, AX
	GROUP
	DECQ    CX
	JZ      done // the number of groups is odd
	MOVBLZX (DX), AX
	SHRL    $4, AX
	GROUP
	INCQ    DX
	JMP     pair

done:
	VZEROUPPER
	RET
