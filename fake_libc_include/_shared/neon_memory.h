#ifndef __LF_SHARED_NEON_MEMORY_H
#define __LF_SHARED_NEON_MEMORY_H
/* NEON's loads and stores. An interleaving one touches the same bytes as a plain one. A lane or
   dup form touches one element for each of its vectors. */
#define __LF_LOAD_LANE(V, E, p, v, lane) __LF_LOAD_INTO(V, E, v, p)
#define __LF_STORE_LANE(V, E, p, v, lane) __LF_STORE_PART(V, E, p, v)
typedef struct { char __all[2]; } __bytes2;
typedef struct { char __all[3]; } __bytes3;
typedef struct { char __all[4]; } __bytes4;
typedef struct { char __all[6]; } __bytes6;
typedef struct { char __all[8]; } __bytes8;
typedef struct { char __all[12]; } __bytes12;
typedef struct { char __all[16]; } __bytes16;
typedef struct { char __all[24]; } __bytes24;
typedef struct { char __all[32]; } __bytes32;

#define vld1_s8(...) __LF_LOAD(int8x8_t, __VA_ARGS__)
#define vld1_lane_s8(...) __LF_LOAD_LANE(int8x8_t, int8_t, __VA_ARGS__)
#define vst1_s8(...) __LF_STORE(int8x8_t, __VA_ARGS__)
#define vst1_lane_s8(...) __LF_STORE_LANE(int8x8_t, int8_t, __VA_ARGS__)
#define vld1_dup_s8(...) __LF_LOAD_PART(int8x8_t, int8_t, __VA_ARGS__)
#define vld2_s8(...) __LF_LOAD(int8x8x2_t, __VA_ARGS__)
#define vld1_s8_x2 vld2_s8
#define vld2_lane_s8(...) __LF_LOAD_LANE(int8x8x2_t, __bytes2, __VA_ARGS__)
#define vst2_s8(...) __LF_STORE(int8x8x2_t, __VA_ARGS__)
#define vst1_s8_x2 vst2_s8
#define vst2_lane_s8(...) __LF_STORE_LANE(int8x8x2_t, __bytes2, __VA_ARGS__)
#define vld2_dup_s8(...) __LF_LOAD_PART(int8x8x2_t, __bytes2, __VA_ARGS__)
#define vld3_s8(...) __LF_LOAD(int8x8x3_t, __VA_ARGS__)
#define vld1_s8_x3 vld3_s8
#define vld3_lane_s8(...) __LF_LOAD_LANE(int8x8x3_t, __bytes3, __VA_ARGS__)
#define vst3_s8(...) __LF_STORE(int8x8x3_t, __VA_ARGS__)
#define vst1_s8_x3 vst3_s8
#define vst3_lane_s8(...) __LF_STORE_LANE(int8x8x3_t, __bytes3, __VA_ARGS__)
#define vld3_dup_s8(...) __LF_LOAD_PART(int8x8x3_t, __bytes3, __VA_ARGS__)
#define vld4_s8(...) __LF_LOAD(int8x8x4_t, __VA_ARGS__)
#define vld1_s8_x4 vld4_s8
#define vld4_lane_s8(...) __LF_LOAD_LANE(int8x8x4_t, __bytes4, __VA_ARGS__)
#define vst4_s8(...) __LF_STORE(int8x8x4_t, __VA_ARGS__)
#define vst1_s8_x4 vst4_s8
#define vst4_lane_s8(...) __LF_STORE_LANE(int8x8x4_t, __bytes4, __VA_ARGS__)
#define vld4_dup_s8(...) __LF_LOAD_PART(int8x8x4_t, __bytes4, __VA_ARGS__)
#define vld1q_s8(...) __LF_LOAD(int8x16_t, __VA_ARGS__)
#define vld1q_lane_s8(...) __LF_LOAD_LANE(int8x16_t, int8_t, __VA_ARGS__)
#define vst1q_s8(...) __LF_STORE(int8x16_t, __VA_ARGS__)
#define vst1q_lane_s8(...) __LF_STORE_LANE(int8x16_t, int8_t, __VA_ARGS__)
#define vld1q_dup_s8(...) __LF_LOAD_PART(int8x16_t, int8_t, __VA_ARGS__)
#define vld2q_s8(...) __LF_LOAD(int8x16x2_t, __VA_ARGS__)
#define vld1q_s8_x2 vld2q_s8
#define vld2q_lane_s8(...) __LF_LOAD_LANE(int8x16x2_t, __bytes2, __VA_ARGS__)
#define vst2q_s8(...) __LF_STORE(int8x16x2_t, __VA_ARGS__)
#define vst1q_s8_x2 vst2q_s8
#define vst2q_lane_s8(...) __LF_STORE_LANE(int8x16x2_t, __bytes2, __VA_ARGS__)
#define vld2q_dup_s8(...) __LF_LOAD_PART(int8x16x2_t, __bytes2, __VA_ARGS__)
#define vld3q_s8(...) __LF_LOAD(int8x16x3_t, __VA_ARGS__)
#define vld1q_s8_x3 vld3q_s8
#define vld3q_lane_s8(...) __LF_LOAD_LANE(int8x16x3_t, __bytes3, __VA_ARGS__)
#define vst3q_s8(...) __LF_STORE(int8x16x3_t, __VA_ARGS__)
#define vst1q_s8_x3 vst3q_s8
#define vst3q_lane_s8(...) __LF_STORE_LANE(int8x16x3_t, __bytes3, __VA_ARGS__)
#define vld3q_dup_s8(...) __LF_LOAD_PART(int8x16x3_t, __bytes3, __VA_ARGS__)
#define vld4q_s8(...) __LF_LOAD(int8x16x4_t, __VA_ARGS__)
#define vld1q_s8_x4 vld4q_s8
#define vld4q_lane_s8(...) __LF_LOAD_LANE(int8x16x4_t, __bytes4, __VA_ARGS__)
#define vst4q_s8(...) __LF_STORE(int8x16x4_t, __VA_ARGS__)
#define vst1q_s8_x4 vst4q_s8
#define vst4q_lane_s8(...) __LF_STORE_LANE(int8x16x4_t, __bytes4, __VA_ARGS__)
#define vld4q_dup_s8(...) __LF_LOAD_PART(int8x16x4_t, __bytes4, __VA_ARGS__)

#define vld1_s16(...) __LF_LOAD(int16x4_t, __VA_ARGS__)
#define vld1_lane_s16(...) __LF_LOAD_LANE(int16x4_t, int16_t, __VA_ARGS__)
#define vst1_s16(...) __LF_STORE(int16x4_t, __VA_ARGS__)
#define vst1_lane_s16(...) __LF_STORE_LANE(int16x4_t, int16_t, __VA_ARGS__)
#define vld1_dup_s16(...) __LF_LOAD_PART(int16x4_t, int16_t, __VA_ARGS__)
#define vld2_s16(...) __LF_LOAD(int16x4x2_t, __VA_ARGS__)
#define vld1_s16_x2 vld2_s16
#define vld2_lane_s16(...) __LF_LOAD_LANE(int16x4x2_t, __bytes4, __VA_ARGS__)
#define vst2_s16(...) __LF_STORE(int16x4x2_t, __VA_ARGS__)
#define vst1_s16_x2 vst2_s16
#define vst2_lane_s16(...) __LF_STORE_LANE(int16x4x2_t, __bytes4, __VA_ARGS__)
#define vld2_dup_s16(...) __LF_LOAD_PART(int16x4x2_t, __bytes4, __VA_ARGS__)
#define vld3_s16(...) __LF_LOAD(int16x4x3_t, __VA_ARGS__)
#define vld1_s16_x3 vld3_s16
#define vld3_lane_s16(...) __LF_LOAD_LANE(int16x4x3_t, __bytes6, __VA_ARGS__)
#define vst3_s16(...) __LF_STORE(int16x4x3_t, __VA_ARGS__)
#define vst1_s16_x3 vst3_s16
#define vst3_lane_s16(...) __LF_STORE_LANE(int16x4x3_t, __bytes6, __VA_ARGS__)
#define vld3_dup_s16(...) __LF_LOAD_PART(int16x4x3_t, __bytes6, __VA_ARGS__)
#define vld4_s16(...) __LF_LOAD(int16x4x4_t, __VA_ARGS__)
#define vld1_s16_x4 vld4_s16
#define vld4_lane_s16(...) __LF_LOAD_LANE(int16x4x4_t, __bytes8, __VA_ARGS__)
#define vst4_s16(...) __LF_STORE(int16x4x4_t, __VA_ARGS__)
#define vst1_s16_x4 vst4_s16
#define vst4_lane_s16(...) __LF_STORE_LANE(int16x4x4_t, __bytes8, __VA_ARGS__)
#define vld4_dup_s16(...) __LF_LOAD_PART(int16x4x4_t, __bytes8, __VA_ARGS__)
#define vld1q_s16(...) __LF_LOAD(int16x8_t, __VA_ARGS__)
#define vld1q_lane_s16(...) __LF_LOAD_LANE(int16x8_t, int16_t, __VA_ARGS__)
#define vst1q_s16(...) __LF_STORE(int16x8_t, __VA_ARGS__)
#define vst1q_lane_s16(...) __LF_STORE_LANE(int16x8_t, int16_t, __VA_ARGS__)
#define vld1q_dup_s16(...) __LF_LOAD_PART(int16x8_t, int16_t, __VA_ARGS__)
#define vld2q_s16(...) __LF_LOAD(int16x8x2_t, __VA_ARGS__)
#define vld1q_s16_x2 vld2q_s16
#define vld2q_lane_s16(...) __LF_LOAD_LANE(int16x8x2_t, __bytes4, __VA_ARGS__)
#define vst2q_s16(...) __LF_STORE(int16x8x2_t, __VA_ARGS__)
#define vst1q_s16_x2 vst2q_s16
#define vst2q_lane_s16(...) __LF_STORE_LANE(int16x8x2_t, __bytes4, __VA_ARGS__)
#define vld2q_dup_s16(...) __LF_LOAD_PART(int16x8x2_t, __bytes4, __VA_ARGS__)
#define vld3q_s16(...) __LF_LOAD(int16x8x3_t, __VA_ARGS__)
#define vld1q_s16_x3 vld3q_s16
#define vld3q_lane_s16(...) __LF_LOAD_LANE(int16x8x3_t, __bytes6, __VA_ARGS__)
#define vst3q_s16(...) __LF_STORE(int16x8x3_t, __VA_ARGS__)
#define vst1q_s16_x3 vst3q_s16
#define vst3q_lane_s16(...) __LF_STORE_LANE(int16x8x3_t, __bytes6, __VA_ARGS__)
#define vld3q_dup_s16(...) __LF_LOAD_PART(int16x8x3_t, __bytes6, __VA_ARGS__)
#define vld4q_s16(...) __LF_LOAD(int16x8x4_t, __VA_ARGS__)
#define vld1q_s16_x4 vld4q_s16
#define vld4q_lane_s16(...) __LF_LOAD_LANE(int16x8x4_t, __bytes8, __VA_ARGS__)
#define vst4q_s16(...) __LF_STORE(int16x8x4_t, __VA_ARGS__)
#define vst1q_s16_x4 vst4q_s16
#define vst4q_lane_s16(...) __LF_STORE_LANE(int16x8x4_t, __bytes8, __VA_ARGS__)
#define vld4q_dup_s16(...) __LF_LOAD_PART(int16x8x4_t, __bytes8, __VA_ARGS__)

#define vld1_s32(...) __LF_LOAD(int32x2_t, __VA_ARGS__)
#define vld1_lane_s32(...) __LF_LOAD_LANE(int32x2_t, int32_t, __VA_ARGS__)
#define vst1_s32(...) __LF_STORE(int32x2_t, __VA_ARGS__)
#define vst1_lane_s32(...) __LF_STORE_LANE(int32x2_t, int32_t, __VA_ARGS__)
#define vld1_dup_s32(...) __LF_LOAD_PART(int32x2_t, int32_t, __VA_ARGS__)
#define vld2_s32(...) __LF_LOAD(int32x2x2_t, __VA_ARGS__)
#define vld1_s32_x2 vld2_s32
#define vld2_lane_s32(...) __LF_LOAD_LANE(int32x2x2_t, __bytes8, __VA_ARGS__)
#define vst2_s32(...) __LF_STORE(int32x2x2_t, __VA_ARGS__)
#define vst1_s32_x2 vst2_s32
#define vst2_lane_s32(...) __LF_STORE_LANE(int32x2x2_t, __bytes8, __VA_ARGS__)
#define vld2_dup_s32(...) __LF_LOAD_PART(int32x2x2_t, __bytes8, __VA_ARGS__)
#define vld3_s32(...) __LF_LOAD(int32x2x3_t, __VA_ARGS__)
#define vld1_s32_x3 vld3_s32
#define vld3_lane_s32(...) __LF_LOAD_LANE(int32x2x3_t, __bytes12, __VA_ARGS__)
#define vst3_s32(...) __LF_STORE(int32x2x3_t, __VA_ARGS__)
#define vst1_s32_x3 vst3_s32
#define vst3_lane_s32(...) __LF_STORE_LANE(int32x2x3_t, __bytes12, __VA_ARGS__)
#define vld3_dup_s32(...) __LF_LOAD_PART(int32x2x3_t, __bytes12, __VA_ARGS__)
#define vld4_s32(...) __LF_LOAD(int32x2x4_t, __VA_ARGS__)
#define vld1_s32_x4 vld4_s32
#define vld4_lane_s32(...) __LF_LOAD_LANE(int32x2x4_t, __bytes16, __VA_ARGS__)
#define vst4_s32(...) __LF_STORE(int32x2x4_t, __VA_ARGS__)
#define vst1_s32_x4 vst4_s32
#define vst4_lane_s32(...) __LF_STORE_LANE(int32x2x4_t, __bytes16, __VA_ARGS__)
#define vld4_dup_s32(...) __LF_LOAD_PART(int32x2x4_t, __bytes16, __VA_ARGS__)
#define vld1q_s32(...) __LF_LOAD(int32x4_t, __VA_ARGS__)
#define vld1q_lane_s32(...) __LF_LOAD_LANE(int32x4_t, int32_t, __VA_ARGS__)
#define vst1q_s32(...) __LF_STORE(int32x4_t, __VA_ARGS__)
#define vst1q_lane_s32(...) __LF_STORE_LANE(int32x4_t, int32_t, __VA_ARGS__)
#define vld1q_dup_s32(...) __LF_LOAD_PART(int32x4_t, int32_t, __VA_ARGS__)
#define vld2q_s32(...) __LF_LOAD(int32x4x2_t, __VA_ARGS__)
#define vld1q_s32_x2 vld2q_s32
#define vld2q_lane_s32(...) __LF_LOAD_LANE(int32x4x2_t, __bytes8, __VA_ARGS__)
#define vst2q_s32(...) __LF_STORE(int32x4x2_t, __VA_ARGS__)
#define vst1q_s32_x2 vst2q_s32
#define vst2q_lane_s32(...) __LF_STORE_LANE(int32x4x2_t, __bytes8, __VA_ARGS__)
#define vld2q_dup_s32(...) __LF_LOAD_PART(int32x4x2_t, __bytes8, __VA_ARGS__)
#define vld3q_s32(...) __LF_LOAD(int32x4x3_t, __VA_ARGS__)
#define vld1q_s32_x3 vld3q_s32
#define vld3q_lane_s32(...) __LF_LOAD_LANE(int32x4x3_t, __bytes12, __VA_ARGS__)
#define vst3q_s32(...) __LF_STORE(int32x4x3_t, __VA_ARGS__)
#define vst1q_s32_x3 vst3q_s32
#define vst3q_lane_s32(...) __LF_STORE_LANE(int32x4x3_t, __bytes12, __VA_ARGS__)
#define vld3q_dup_s32(...) __LF_LOAD_PART(int32x4x3_t, __bytes12, __VA_ARGS__)
#define vld4q_s32(...) __LF_LOAD(int32x4x4_t, __VA_ARGS__)
#define vld1q_s32_x4 vld4q_s32
#define vld4q_lane_s32(...) __LF_LOAD_LANE(int32x4x4_t, __bytes16, __VA_ARGS__)
#define vst4q_s32(...) __LF_STORE(int32x4x4_t, __VA_ARGS__)
#define vst1q_s32_x4 vst4q_s32
#define vst4q_lane_s32(...) __LF_STORE_LANE(int32x4x4_t, __bytes16, __VA_ARGS__)
#define vld4q_dup_s32(...) __LF_LOAD_PART(int32x4x4_t, __bytes16, __VA_ARGS__)

#define vld1_s64(...) __LF_LOAD(int64x1_t, __VA_ARGS__)
#define vld1_lane_s64(...) __LF_LOAD_LANE(int64x1_t, int64_t, __VA_ARGS__)
#define vst1_s64(...) __LF_STORE(int64x1_t, __VA_ARGS__)
#define vst1_lane_s64(...) __LF_STORE_LANE(int64x1_t, int64_t, __VA_ARGS__)
#define vld1_dup_s64(...) __LF_LOAD_PART(int64x1_t, int64_t, __VA_ARGS__)
#define vld2_s64(...) __LF_LOAD(int64x1x2_t, __VA_ARGS__)
#define vld1_s64_x2 vld2_s64
#define vld2_lane_s64(...) __LF_LOAD_LANE(int64x1x2_t, __bytes16, __VA_ARGS__)
#define vst2_s64(...) __LF_STORE(int64x1x2_t, __VA_ARGS__)
#define vst1_s64_x2 vst2_s64
#define vst2_lane_s64(...) __LF_STORE_LANE(int64x1x2_t, __bytes16, __VA_ARGS__)
#define vld2_dup_s64(...) __LF_LOAD_PART(int64x1x2_t, __bytes16, __VA_ARGS__)
#define vld3_s64(...) __LF_LOAD(int64x1x3_t, __VA_ARGS__)
#define vld1_s64_x3 vld3_s64
#define vld3_lane_s64(...) __LF_LOAD_LANE(int64x1x3_t, __bytes24, __VA_ARGS__)
#define vst3_s64(...) __LF_STORE(int64x1x3_t, __VA_ARGS__)
#define vst1_s64_x3 vst3_s64
#define vst3_lane_s64(...) __LF_STORE_LANE(int64x1x3_t, __bytes24, __VA_ARGS__)
#define vld3_dup_s64(...) __LF_LOAD_PART(int64x1x3_t, __bytes24, __VA_ARGS__)
#define vld4_s64(...) __LF_LOAD(int64x1x4_t, __VA_ARGS__)
#define vld1_s64_x4 vld4_s64
#define vld4_lane_s64(...) __LF_LOAD_LANE(int64x1x4_t, __bytes32, __VA_ARGS__)
#define vst4_s64(...) __LF_STORE(int64x1x4_t, __VA_ARGS__)
#define vst1_s64_x4 vst4_s64
#define vst4_lane_s64(...) __LF_STORE_LANE(int64x1x4_t, __bytes32, __VA_ARGS__)
#define vld4_dup_s64(...) __LF_LOAD_PART(int64x1x4_t, __bytes32, __VA_ARGS__)
#define vld1q_s64(...) __LF_LOAD(int64x2_t, __VA_ARGS__)
#define vld1q_lane_s64(...) __LF_LOAD_LANE(int64x2_t, int64_t, __VA_ARGS__)
#define vst1q_s64(...) __LF_STORE(int64x2_t, __VA_ARGS__)
#define vst1q_lane_s64(...) __LF_STORE_LANE(int64x2_t, int64_t, __VA_ARGS__)
#define vld1q_dup_s64(...) __LF_LOAD_PART(int64x2_t, int64_t, __VA_ARGS__)
#define vld2q_s64(...) __LF_LOAD(int64x2x2_t, __VA_ARGS__)
#define vld1q_s64_x2 vld2q_s64
#define vld2q_lane_s64(...) __LF_LOAD_LANE(int64x2x2_t, __bytes16, __VA_ARGS__)
#define vst2q_s64(...) __LF_STORE(int64x2x2_t, __VA_ARGS__)
#define vst1q_s64_x2 vst2q_s64
#define vst2q_lane_s64(...) __LF_STORE_LANE(int64x2x2_t, __bytes16, __VA_ARGS__)
#define vld2q_dup_s64(...) __LF_LOAD_PART(int64x2x2_t, __bytes16, __VA_ARGS__)
#define vld3q_s64(...) __LF_LOAD(int64x2x3_t, __VA_ARGS__)
#define vld1q_s64_x3 vld3q_s64
#define vld3q_lane_s64(...) __LF_LOAD_LANE(int64x2x3_t, __bytes24, __VA_ARGS__)
#define vst3q_s64(...) __LF_STORE(int64x2x3_t, __VA_ARGS__)
#define vst1q_s64_x3 vst3q_s64
#define vst3q_lane_s64(...) __LF_STORE_LANE(int64x2x3_t, __bytes24, __VA_ARGS__)
#define vld3q_dup_s64(...) __LF_LOAD_PART(int64x2x3_t, __bytes24, __VA_ARGS__)
#define vld4q_s64(...) __LF_LOAD(int64x2x4_t, __VA_ARGS__)
#define vld1q_s64_x4 vld4q_s64
#define vld4q_lane_s64(...) __LF_LOAD_LANE(int64x2x4_t, __bytes32, __VA_ARGS__)
#define vst4q_s64(...) __LF_STORE(int64x2x4_t, __VA_ARGS__)
#define vst1q_s64_x4 vst4q_s64
#define vst4q_lane_s64(...) __LF_STORE_LANE(int64x2x4_t, __bytes32, __VA_ARGS__)
#define vld4q_dup_s64(...) __LF_LOAD_PART(int64x2x4_t, __bytes32, __VA_ARGS__)

#define vld1_u8(...) __LF_LOAD(uint8x8_t, __VA_ARGS__)
#define vld1_lane_u8(...) __LF_LOAD_LANE(uint8x8_t, uint8_t, __VA_ARGS__)
#define vst1_u8(...) __LF_STORE(uint8x8_t, __VA_ARGS__)
#define vst1_lane_u8(...) __LF_STORE_LANE(uint8x8_t, uint8_t, __VA_ARGS__)
#define vld1_dup_u8(...) __LF_LOAD_PART(uint8x8_t, uint8_t, __VA_ARGS__)
#define vld2_u8(...) __LF_LOAD(uint8x8x2_t, __VA_ARGS__)
#define vld1_u8_x2 vld2_u8
#define vld2_lane_u8(...) __LF_LOAD_LANE(uint8x8x2_t, __bytes2, __VA_ARGS__)
#define vst2_u8(...) __LF_STORE(uint8x8x2_t, __VA_ARGS__)
#define vst1_u8_x2 vst2_u8
#define vst2_lane_u8(...) __LF_STORE_LANE(uint8x8x2_t, __bytes2, __VA_ARGS__)
#define vld2_dup_u8(...) __LF_LOAD_PART(uint8x8x2_t, __bytes2, __VA_ARGS__)
#define vld3_u8(...) __LF_LOAD(uint8x8x3_t, __VA_ARGS__)
#define vld1_u8_x3 vld3_u8
#define vld3_lane_u8(...) __LF_LOAD_LANE(uint8x8x3_t, __bytes3, __VA_ARGS__)
#define vst3_u8(...) __LF_STORE(uint8x8x3_t, __VA_ARGS__)
#define vst1_u8_x3 vst3_u8
#define vst3_lane_u8(...) __LF_STORE_LANE(uint8x8x3_t, __bytes3, __VA_ARGS__)
#define vld3_dup_u8(...) __LF_LOAD_PART(uint8x8x3_t, __bytes3, __VA_ARGS__)
#define vld4_u8(...) __LF_LOAD(uint8x8x4_t, __VA_ARGS__)
#define vld1_u8_x4 vld4_u8
#define vld4_lane_u8(...) __LF_LOAD_LANE(uint8x8x4_t, __bytes4, __VA_ARGS__)
#define vst4_u8(...) __LF_STORE(uint8x8x4_t, __VA_ARGS__)
#define vst1_u8_x4 vst4_u8
#define vst4_lane_u8(...) __LF_STORE_LANE(uint8x8x4_t, __bytes4, __VA_ARGS__)
#define vld4_dup_u8(...) __LF_LOAD_PART(uint8x8x4_t, __bytes4, __VA_ARGS__)
#define vld1q_u8(...) __LF_LOAD(uint8x16_t, __VA_ARGS__)
#define vld1q_lane_u8(...) __LF_LOAD_LANE(uint8x16_t, uint8_t, __VA_ARGS__)
#define vst1q_u8(...) __LF_STORE(uint8x16_t, __VA_ARGS__)
#define vst1q_lane_u8(...) __LF_STORE_LANE(uint8x16_t, uint8_t, __VA_ARGS__)
#define vld1q_dup_u8(...) __LF_LOAD_PART(uint8x16_t, uint8_t, __VA_ARGS__)
#define vld2q_u8(...) __LF_LOAD(uint8x16x2_t, __VA_ARGS__)
#define vld1q_u8_x2 vld2q_u8
#define vld2q_lane_u8(...) __LF_LOAD_LANE(uint8x16x2_t, __bytes2, __VA_ARGS__)
#define vst2q_u8(...) __LF_STORE(uint8x16x2_t, __VA_ARGS__)
#define vst1q_u8_x2 vst2q_u8
#define vst2q_lane_u8(...) __LF_STORE_LANE(uint8x16x2_t, __bytes2, __VA_ARGS__)
#define vld2q_dup_u8(...) __LF_LOAD_PART(uint8x16x2_t, __bytes2, __VA_ARGS__)
#define vld3q_u8(...) __LF_LOAD(uint8x16x3_t, __VA_ARGS__)
#define vld1q_u8_x3 vld3q_u8
#define vld3q_lane_u8(...) __LF_LOAD_LANE(uint8x16x3_t, __bytes3, __VA_ARGS__)
#define vst3q_u8(...) __LF_STORE(uint8x16x3_t, __VA_ARGS__)
#define vst1q_u8_x3 vst3q_u8
#define vst3q_lane_u8(...) __LF_STORE_LANE(uint8x16x3_t, __bytes3, __VA_ARGS__)
#define vld3q_dup_u8(...) __LF_LOAD_PART(uint8x16x3_t, __bytes3, __VA_ARGS__)
#define vld4q_u8(...) __LF_LOAD(uint8x16x4_t, __VA_ARGS__)
#define vld1q_u8_x4 vld4q_u8
#define vld4q_lane_u8(...) __LF_LOAD_LANE(uint8x16x4_t, __bytes4, __VA_ARGS__)
#define vst4q_u8(...) __LF_STORE(uint8x16x4_t, __VA_ARGS__)
#define vst1q_u8_x4 vst4q_u8
#define vst4q_lane_u8(...) __LF_STORE_LANE(uint8x16x4_t, __bytes4, __VA_ARGS__)
#define vld4q_dup_u8(...) __LF_LOAD_PART(uint8x16x4_t, __bytes4, __VA_ARGS__)

#define vld1_u16(...) __LF_LOAD(uint16x4_t, __VA_ARGS__)
#define vld1_lane_u16(...) __LF_LOAD_LANE(uint16x4_t, uint16_t, __VA_ARGS__)
#define vst1_u16(...) __LF_STORE(uint16x4_t, __VA_ARGS__)
#define vst1_lane_u16(...) __LF_STORE_LANE(uint16x4_t, uint16_t, __VA_ARGS__)
#define vld1_dup_u16(...) __LF_LOAD_PART(uint16x4_t, uint16_t, __VA_ARGS__)
#define vld2_u16(...) __LF_LOAD(uint16x4x2_t, __VA_ARGS__)
#define vld1_u16_x2 vld2_u16
#define vld2_lane_u16(...) __LF_LOAD_LANE(uint16x4x2_t, __bytes4, __VA_ARGS__)
#define vst2_u16(...) __LF_STORE(uint16x4x2_t, __VA_ARGS__)
#define vst1_u16_x2 vst2_u16
#define vst2_lane_u16(...) __LF_STORE_LANE(uint16x4x2_t, __bytes4, __VA_ARGS__)
#define vld2_dup_u16(...) __LF_LOAD_PART(uint16x4x2_t, __bytes4, __VA_ARGS__)
#define vld3_u16(...) __LF_LOAD(uint16x4x3_t, __VA_ARGS__)
#define vld1_u16_x3 vld3_u16
#define vld3_lane_u16(...) __LF_LOAD_LANE(uint16x4x3_t, __bytes6, __VA_ARGS__)
#define vst3_u16(...) __LF_STORE(uint16x4x3_t, __VA_ARGS__)
#define vst1_u16_x3 vst3_u16
#define vst3_lane_u16(...) __LF_STORE_LANE(uint16x4x3_t, __bytes6, __VA_ARGS__)
#define vld3_dup_u16(...) __LF_LOAD_PART(uint16x4x3_t, __bytes6, __VA_ARGS__)
#define vld4_u16(...) __LF_LOAD(uint16x4x4_t, __VA_ARGS__)
#define vld1_u16_x4 vld4_u16
#define vld4_lane_u16(...) __LF_LOAD_LANE(uint16x4x4_t, __bytes8, __VA_ARGS__)
#define vst4_u16(...) __LF_STORE(uint16x4x4_t, __VA_ARGS__)
#define vst1_u16_x4 vst4_u16
#define vst4_lane_u16(...) __LF_STORE_LANE(uint16x4x4_t, __bytes8, __VA_ARGS__)
#define vld4_dup_u16(...) __LF_LOAD_PART(uint16x4x4_t, __bytes8, __VA_ARGS__)
#define vld1q_u16(...) __LF_LOAD(uint16x8_t, __VA_ARGS__)
#define vld1q_lane_u16(...) __LF_LOAD_LANE(uint16x8_t, uint16_t, __VA_ARGS__)
#define vst1q_u16(...) __LF_STORE(uint16x8_t, __VA_ARGS__)
#define vst1q_lane_u16(...) __LF_STORE_LANE(uint16x8_t, uint16_t, __VA_ARGS__)
#define vld1q_dup_u16(...) __LF_LOAD_PART(uint16x8_t, uint16_t, __VA_ARGS__)
#define vld2q_u16(...) __LF_LOAD(uint16x8x2_t, __VA_ARGS__)
#define vld1q_u16_x2 vld2q_u16
#define vld2q_lane_u16(...) __LF_LOAD_LANE(uint16x8x2_t, __bytes4, __VA_ARGS__)
#define vst2q_u16(...) __LF_STORE(uint16x8x2_t, __VA_ARGS__)
#define vst1q_u16_x2 vst2q_u16
#define vst2q_lane_u16(...) __LF_STORE_LANE(uint16x8x2_t, __bytes4, __VA_ARGS__)
#define vld2q_dup_u16(...) __LF_LOAD_PART(uint16x8x2_t, __bytes4, __VA_ARGS__)
#define vld3q_u16(...) __LF_LOAD(uint16x8x3_t, __VA_ARGS__)
#define vld1q_u16_x3 vld3q_u16
#define vld3q_lane_u16(...) __LF_LOAD_LANE(uint16x8x3_t, __bytes6, __VA_ARGS__)
#define vst3q_u16(...) __LF_STORE(uint16x8x3_t, __VA_ARGS__)
#define vst1q_u16_x3 vst3q_u16
#define vst3q_lane_u16(...) __LF_STORE_LANE(uint16x8x3_t, __bytes6, __VA_ARGS__)
#define vld3q_dup_u16(...) __LF_LOAD_PART(uint16x8x3_t, __bytes6, __VA_ARGS__)
#define vld4q_u16(...) __LF_LOAD(uint16x8x4_t, __VA_ARGS__)
#define vld1q_u16_x4 vld4q_u16
#define vld4q_lane_u16(...) __LF_LOAD_LANE(uint16x8x4_t, __bytes8, __VA_ARGS__)
#define vst4q_u16(...) __LF_STORE(uint16x8x4_t, __VA_ARGS__)
#define vst1q_u16_x4 vst4q_u16
#define vst4q_lane_u16(...) __LF_STORE_LANE(uint16x8x4_t, __bytes8, __VA_ARGS__)
#define vld4q_dup_u16(...) __LF_LOAD_PART(uint16x8x4_t, __bytes8, __VA_ARGS__)

#define vld1_u32(...) __LF_LOAD(uint32x2_t, __VA_ARGS__)
#define vld1_lane_u32(...) __LF_LOAD_LANE(uint32x2_t, uint32_t, __VA_ARGS__)
#define vst1_u32(...) __LF_STORE(uint32x2_t, __VA_ARGS__)
#define vst1_lane_u32(...) __LF_STORE_LANE(uint32x2_t, uint32_t, __VA_ARGS__)
#define vld1_dup_u32(...) __LF_LOAD_PART(uint32x2_t, uint32_t, __VA_ARGS__)
#define vld2_u32(...) __LF_LOAD(uint32x2x2_t, __VA_ARGS__)
#define vld1_u32_x2 vld2_u32
#define vld2_lane_u32(...) __LF_LOAD_LANE(uint32x2x2_t, __bytes8, __VA_ARGS__)
#define vst2_u32(...) __LF_STORE(uint32x2x2_t, __VA_ARGS__)
#define vst1_u32_x2 vst2_u32
#define vst2_lane_u32(...) __LF_STORE_LANE(uint32x2x2_t, __bytes8, __VA_ARGS__)
#define vld2_dup_u32(...) __LF_LOAD_PART(uint32x2x2_t, __bytes8, __VA_ARGS__)
#define vld3_u32(...) __LF_LOAD(uint32x2x3_t, __VA_ARGS__)
#define vld1_u32_x3 vld3_u32
#define vld3_lane_u32(...) __LF_LOAD_LANE(uint32x2x3_t, __bytes12, __VA_ARGS__)
#define vst3_u32(...) __LF_STORE(uint32x2x3_t, __VA_ARGS__)
#define vst1_u32_x3 vst3_u32
#define vst3_lane_u32(...) __LF_STORE_LANE(uint32x2x3_t, __bytes12, __VA_ARGS__)
#define vld3_dup_u32(...) __LF_LOAD_PART(uint32x2x3_t, __bytes12, __VA_ARGS__)
#define vld4_u32(...) __LF_LOAD(uint32x2x4_t, __VA_ARGS__)
#define vld1_u32_x4 vld4_u32
#define vld4_lane_u32(...) __LF_LOAD_LANE(uint32x2x4_t, __bytes16, __VA_ARGS__)
#define vst4_u32(...) __LF_STORE(uint32x2x4_t, __VA_ARGS__)
#define vst1_u32_x4 vst4_u32
#define vst4_lane_u32(...) __LF_STORE_LANE(uint32x2x4_t, __bytes16, __VA_ARGS__)
#define vld4_dup_u32(...) __LF_LOAD_PART(uint32x2x4_t, __bytes16, __VA_ARGS__)
#define vld1q_u32(...) __LF_LOAD(uint32x4_t, __VA_ARGS__)
#define vld1q_lane_u32(...) __LF_LOAD_LANE(uint32x4_t, uint32_t, __VA_ARGS__)
#define vst1q_u32(...) __LF_STORE(uint32x4_t, __VA_ARGS__)
#define vst1q_lane_u32(...) __LF_STORE_LANE(uint32x4_t, uint32_t, __VA_ARGS__)
#define vld1q_dup_u32(...) __LF_LOAD_PART(uint32x4_t, uint32_t, __VA_ARGS__)
#define vld2q_u32(...) __LF_LOAD(uint32x4x2_t, __VA_ARGS__)
#define vld1q_u32_x2 vld2q_u32
#define vld2q_lane_u32(...) __LF_LOAD_LANE(uint32x4x2_t, __bytes8, __VA_ARGS__)
#define vst2q_u32(...) __LF_STORE(uint32x4x2_t, __VA_ARGS__)
#define vst1q_u32_x2 vst2q_u32
#define vst2q_lane_u32(...) __LF_STORE_LANE(uint32x4x2_t, __bytes8, __VA_ARGS__)
#define vld2q_dup_u32(...) __LF_LOAD_PART(uint32x4x2_t, __bytes8, __VA_ARGS__)
#define vld3q_u32(...) __LF_LOAD(uint32x4x3_t, __VA_ARGS__)
#define vld1q_u32_x3 vld3q_u32
#define vld3q_lane_u32(...) __LF_LOAD_LANE(uint32x4x3_t, __bytes12, __VA_ARGS__)
#define vst3q_u32(...) __LF_STORE(uint32x4x3_t, __VA_ARGS__)
#define vst1q_u32_x3 vst3q_u32
#define vst3q_lane_u32(...) __LF_STORE_LANE(uint32x4x3_t, __bytes12, __VA_ARGS__)
#define vld3q_dup_u32(...) __LF_LOAD_PART(uint32x4x3_t, __bytes12, __VA_ARGS__)
#define vld4q_u32(...) __LF_LOAD(uint32x4x4_t, __VA_ARGS__)
#define vld1q_u32_x4 vld4q_u32
#define vld4q_lane_u32(...) __LF_LOAD_LANE(uint32x4x4_t, __bytes16, __VA_ARGS__)
#define vst4q_u32(...) __LF_STORE(uint32x4x4_t, __VA_ARGS__)
#define vst1q_u32_x4 vst4q_u32
#define vst4q_lane_u32(...) __LF_STORE_LANE(uint32x4x4_t, __bytes16, __VA_ARGS__)
#define vld4q_dup_u32(...) __LF_LOAD_PART(uint32x4x4_t, __bytes16, __VA_ARGS__)

#define vld1_u64(...) __LF_LOAD(uint64x1_t, __VA_ARGS__)
#define vld1_lane_u64(...) __LF_LOAD_LANE(uint64x1_t, uint64_t, __VA_ARGS__)
#define vst1_u64(...) __LF_STORE(uint64x1_t, __VA_ARGS__)
#define vst1_lane_u64(...) __LF_STORE_LANE(uint64x1_t, uint64_t, __VA_ARGS__)
#define vld1_dup_u64(...) __LF_LOAD_PART(uint64x1_t, uint64_t, __VA_ARGS__)
#define vld2_u64(...) __LF_LOAD(uint64x1x2_t, __VA_ARGS__)
#define vld1_u64_x2 vld2_u64
#define vld2_lane_u64(...) __LF_LOAD_LANE(uint64x1x2_t, __bytes16, __VA_ARGS__)
#define vst2_u64(...) __LF_STORE(uint64x1x2_t, __VA_ARGS__)
#define vst1_u64_x2 vst2_u64
#define vst2_lane_u64(...) __LF_STORE_LANE(uint64x1x2_t, __bytes16, __VA_ARGS__)
#define vld2_dup_u64(...) __LF_LOAD_PART(uint64x1x2_t, __bytes16, __VA_ARGS__)
#define vld3_u64(...) __LF_LOAD(uint64x1x3_t, __VA_ARGS__)
#define vld1_u64_x3 vld3_u64
#define vld3_lane_u64(...) __LF_LOAD_LANE(uint64x1x3_t, __bytes24, __VA_ARGS__)
#define vst3_u64(...) __LF_STORE(uint64x1x3_t, __VA_ARGS__)
#define vst1_u64_x3 vst3_u64
#define vst3_lane_u64(...) __LF_STORE_LANE(uint64x1x3_t, __bytes24, __VA_ARGS__)
#define vld3_dup_u64(...) __LF_LOAD_PART(uint64x1x3_t, __bytes24, __VA_ARGS__)
#define vld4_u64(...) __LF_LOAD(uint64x1x4_t, __VA_ARGS__)
#define vld1_u64_x4 vld4_u64
#define vld4_lane_u64(...) __LF_LOAD_LANE(uint64x1x4_t, __bytes32, __VA_ARGS__)
#define vst4_u64(...) __LF_STORE(uint64x1x4_t, __VA_ARGS__)
#define vst1_u64_x4 vst4_u64
#define vst4_lane_u64(...) __LF_STORE_LANE(uint64x1x4_t, __bytes32, __VA_ARGS__)
#define vld4_dup_u64(...) __LF_LOAD_PART(uint64x1x4_t, __bytes32, __VA_ARGS__)
#define vld1q_u64(...) __LF_LOAD(uint64x2_t, __VA_ARGS__)
#define vld1q_lane_u64(...) __LF_LOAD_LANE(uint64x2_t, uint64_t, __VA_ARGS__)
#define vst1q_u64(...) __LF_STORE(uint64x2_t, __VA_ARGS__)
#define vst1q_lane_u64(...) __LF_STORE_LANE(uint64x2_t, uint64_t, __VA_ARGS__)
#define vld1q_dup_u64(...) __LF_LOAD_PART(uint64x2_t, uint64_t, __VA_ARGS__)
#define vld2q_u64(...) __LF_LOAD(uint64x2x2_t, __VA_ARGS__)
#define vld1q_u64_x2 vld2q_u64
#define vld2q_lane_u64(...) __LF_LOAD_LANE(uint64x2x2_t, __bytes16, __VA_ARGS__)
#define vst2q_u64(...) __LF_STORE(uint64x2x2_t, __VA_ARGS__)
#define vst1q_u64_x2 vst2q_u64
#define vst2q_lane_u64(...) __LF_STORE_LANE(uint64x2x2_t, __bytes16, __VA_ARGS__)
#define vld2q_dup_u64(...) __LF_LOAD_PART(uint64x2x2_t, __bytes16, __VA_ARGS__)
#define vld3q_u64(...) __LF_LOAD(uint64x2x3_t, __VA_ARGS__)
#define vld1q_u64_x3 vld3q_u64
#define vld3q_lane_u64(...) __LF_LOAD_LANE(uint64x2x3_t, __bytes24, __VA_ARGS__)
#define vst3q_u64(...) __LF_STORE(uint64x2x3_t, __VA_ARGS__)
#define vst1q_u64_x3 vst3q_u64
#define vst3q_lane_u64(...) __LF_STORE_LANE(uint64x2x3_t, __bytes24, __VA_ARGS__)
#define vld3q_dup_u64(...) __LF_LOAD_PART(uint64x2x3_t, __bytes24, __VA_ARGS__)
#define vld4q_u64(...) __LF_LOAD(uint64x2x4_t, __VA_ARGS__)
#define vld1q_u64_x4 vld4q_u64
#define vld4q_lane_u64(...) __LF_LOAD_LANE(uint64x2x4_t, __bytes32, __VA_ARGS__)
#define vst4q_u64(...) __LF_STORE(uint64x2x4_t, __VA_ARGS__)
#define vst1q_u64_x4 vst4q_u64
#define vst4q_lane_u64(...) __LF_STORE_LANE(uint64x2x4_t, __bytes32, __VA_ARGS__)
#define vld4q_dup_u64(...) __LF_LOAD_PART(uint64x2x4_t, __bytes32, __VA_ARGS__)

#define vld1_f16(...) __LF_LOAD(float16x4_t, __VA_ARGS__)
#define vld1_lane_f16(...) __LF_LOAD_LANE(float16x4_t, float16_t, __VA_ARGS__)
#define vst1_f16(...) __LF_STORE(float16x4_t, __VA_ARGS__)
#define vst1_lane_f16(...) __LF_STORE_LANE(float16x4_t, float16_t, __VA_ARGS__)
#define vld1_dup_f16(...) __LF_LOAD_PART(float16x4_t, float16_t, __VA_ARGS__)
#define vld2_f16(...) __LF_LOAD(float16x4x2_t, __VA_ARGS__)
#define vld1_f16_x2 vld2_f16
#define vld2_lane_f16(...) __LF_LOAD_LANE(float16x4x2_t, __bytes4, __VA_ARGS__)
#define vst2_f16(...) __LF_STORE(float16x4x2_t, __VA_ARGS__)
#define vst1_f16_x2 vst2_f16
#define vst2_lane_f16(...) __LF_STORE_LANE(float16x4x2_t, __bytes4, __VA_ARGS__)
#define vld2_dup_f16(...) __LF_LOAD_PART(float16x4x2_t, __bytes4, __VA_ARGS__)
#define vld3_f16(...) __LF_LOAD(float16x4x3_t, __VA_ARGS__)
#define vld1_f16_x3 vld3_f16
#define vld3_lane_f16(...) __LF_LOAD_LANE(float16x4x3_t, __bytes6, __VA_ARGS__)
#define vst3_f16(...) __LF_STORE(float16x4x3_t, __VA_ARGS__)
#define vst1_f16_x3 vst3_f16
#define vst3_lane_f16(...) __LF_STORE_LANE(float16x4x3_t, __bytes6, __VA_ARGS__)
#define vld3_dup_f16(...) __LF_LOAD_PART(float16x4x3_t, __bytes6, __VA_ARGS__)
#define vld4_f16(...) __LF_LOAD(float16x4x4_t, __VA_ARGS__)
#define vld1_f16_x4 vld4_f16
#define vld4_lane_f16(...) __LF_LOAD_LANE(float16x4x4_t, __bytes8, __VA_ARGS__)
#define vst4_f16(...) __LF_STORE(float16x4x4_t, __VA_ARGS__)
#define vst1_f16_x4 vst4_f16
#define vst4_lane_f16(...) __LF_STORE_LANE(float16x4x4_t, __bytes8, __VA_ARGS__)
#define vld4_dup_f16(...) __LF_LOAD_PART(float16x4x4_t, __bytes8, __VA_ARGS__)
#define vld1q_f16(...) __LF_LOAD(float16x8_t, __VA_ARGS__)
#define vld1q_lane_f16(...) __LF_LOAD_LANE(float16x8_t, float16_t, __VA_ARGS__)
#define vst1q_f16(...) __LF_STORE(float16x8_t, __VA_ARGS__)
#define vst1q_lane_f16(...) __LF_STORE_LANE(float16x8_t, float16_t, __VA_ARGS__)
#define vld1q_dup_f16(...) __LF_LOAD_PART(float16x8_t, float16_t, __VA_ARGS__)
#define vld2q_f16(...) __LF_LOAD(float16x8x2_t, __VA_ARGS__)
#define vld1q_f16_x2 vld2q_f16
#define vld2q_lane_f16(...) __LF_LOAD_LANE(float16x8x2_t, __bytes4, __VA_ARGS__)
#define vst2q_f16(...) __LF_STORE(float16x8x2_t, __VA_ARGS__)
#define vst1q_f16_x2 vst2q_f16
#define vst2q_lane_f16(...) __LF_STORE_LANE(float16x8x2_t, __bytes4, __VA_ARGS__)
#define vld2q_dup_f16(...) __LF_LOAD_PART(float16x8x2_t, __bytes4, __VA_ARGS__)
#define vld3q_f16(...) __LF_LOAD(float16x8x3_t, __VA_ARGS__)
#define vld1q_f16_x3 vld3q_f16
#define vld3q_lane_f16(...) __LF_LOAD_LANE(float16x8x3_t, __bytes6, __VA_ARGS__)
#define vst3q_f16(...) __LF_STORE(float16x8x3_t, __VA_ARGS__)
#define vst1q_f16_x3 vst3q_f16
#define vst3q_lane_f16(...) __LF_STORE_LANE(float16x8x3_t, __bytes6, __VA_ARGS__)
#define vld3q_dup_f16(...) __LF_LOAD_PART(float16x8x3_t, __bytes6, __VA_ARGS__)
#define vld4q_f16(...) __LF_LOAD(float16x8x4_t, __VA_ARGS__)
#define vld1q_f16_x4 vld4q_f16
#define vld4q_lane_f16(...) __LF_LOAD_LANE(float16x8x4_t, __bytes8, __VA_ARGS__)
#define vst4q_f16(...) __LF_STORE(float16x8x4_t, __VA_ARGS__)
#define vst1q_f16_x4 vst4q_f16
#define vst4q_lane_f16(...) __LF_STORE_LANE(float16x8x4_t, __bytes8, __VA_ARGS__)
#define vld4q_dup_f16(...) __LF_LOAD_PART(float16x8x4_t, __bytes8, __VA_ARGS__)

#define vld1_f32(...) __LF_LOAD(float32x2_t, __VA_ARGS__)
#define vld1_lane_f32(...) __LF_LOAD_LANE(float32x2_t, float32_t, __VA_ARGS__)
#define vst1_f32(...) __LF_STORE(float32x2_t, __VA_ARGS__)
#define vst1_lane_f32(...) __LF_STORE_LANE(float32x2_t, float32_t, __VA_ARGS__)
#define vld1_dup_f32(...) __LF_LOAD_PART(float32x2_t, float32_t, __VA_ARGS__)
#define vld2_f32(...) __LF_LOAD(float32x2x2_t, __VA_ARGS__)
#define vld1_f32_x2 vld2_f32
#define vld2_lane_f32(...) __LF_LOAD_LANE(float32x2x2_t, __bytes8, __VA_ARGS__)
#define vst2_f32(...) __LF_STORE(float32x2x2_t, __VA_ARGS__)
#define vst1_f32_x2 vst2_f32
#define vst2_lane_f32(...) __LF_STORE_LANE(float32x2x2_t, __bytes8, __VA_ARGS__)
#define vld2_dup_f32(...) __LF_LOAD_PART(float32x2x2_t, __bytes8, __VA_ARGS__)
#define vld3_f32(...) __LF_LOAD(float32x2x3_t, __VA_ARGS__)
#define vld1_f32_x3 vld3_f32
#define vld3_lane_f32(...) __LF_LOAD_LANE(float32x2x3_t, __bytes12, __VA_ARGS__)
#define vst3_f32(...) __LF_STORE(float32x2x3_t, __VA_ARGS__)
#define vst1_f32_x3 vst3_f32
#define vst3_lane_f32(...) __LF_STORE_LANE(float32x2x3_t, __bytes12, __VA_ARGS__)
#define vld3_dup_f32(...) __LF_LOAD_PART(float32x2x3_t, __bytes12, __VA_ARGS__)
#define vld4_f32(...) __LF_LOAD(float32x2x4_t, __VA_ARGS__)
#define vld1_f32_x4 vld4_f32
#define vld4_lane_f32(...) __LF_LOAD_LANE(float32x2x4_t, __bytes16, __VA_ARGS__)
#define vst4_f32(...) __LF_STORE(float32x2x4_t, __VA_ARGS__)
#define vst1_f32_x4 vst4_f32
#define vst4_lane_f32(...) __LF_STORE_LANE(float32x2x4_t, __bytes16, __VA_ARGS__)
#define vld4_dup_f32(...) __LF_LOAD_PART(float32x2x4_t, __bytes16, __VA_ARGS__)
#define vld1q_f32(...) __LF_LOAD(float32x4_t, __VA_ARGS__)
#define vld1q_lane_f32(...) __LF_LOAD_LANE(float32x4_t, float32_t, __VA_ARGS__)
#define vst1q_f32(...) __LF_STORE(float32x4_t, __VA_ARGS__)
#define vst1q_lane_f32(...) __LF_STORE_LANE(float32x4_t, float32_t, __VA_ARGS__)
#define vld1q_dup_f32(...) __LF_LOAD_PART(float32x4_t, float32_t, __VA_ARGS__)
#define vld2q_f32(...) __LF_LOAD(float32x4x2_t, __VA_ARGS__)
#define vld1q_f32_x2 vld2q_f32
#define vld2q_lane_f32(...) __LF_LOAD_LANE(float32x4x2_t, __bytes8, __VA_ARGS__)
#define vst2q_f32(...) __LF_STORE(float32x4x2_t, __VA_ARGS__)
#define vst1q_f32_x2 vst2q_f32
#define vst2q_lane_f32(...) __LF_STORE_LANE(float32x4x2_t, __bytes8, __VA_ARGS__)
#define vld2q_dup_f32(...) __LF_LOAD_PART(float32x4x2_t, __bytes8, __VA_ARGS__)
#define vld3q_f32(...) __LF_LOAD(float32x4x3_t, __VA_ARGS__)
#define vld1q_f32_x3 vld3q_f32
#define vld3q_lane_f32(...) __LF_LOAD_LANE(float32x4x3_t, __bytes12, __VA_ARGS__)
#define vst3q_f32(...) __LF_STORE(float32x4x3_t, __VA_ARGS__)
#define vst1q_f32_x3 vst3q_f32
#define vst3q_lane_f32(...) __LF_STORE_LANE(float32x4x3_t, __bytes12, __VA_ARGS__)
#define vld3q_dup_f32(...) __LF_LOAD_PART(float32x4x3_t, __bytes12, __VA_ARGS__)
#define vld4q_f32(...) __LF_LOAD(float32x4x4_t, __VA_ARGS__)
#define vld1q_f32_x4 vld4q_f32
#define vld4q_lane_f32(...) __LF_LOAD_LANE(float32x4x4_t, __bytes16, __VA_ARGS__)
#define vst4q_f32(...) __LF_STORE(float32x4x4_t, __VA_ARGS__)
#define vst1q_f32_x4 vst4q_f32
#define vst4q_lane_f32(...) __LF_STORE_LANE(float32x4x4_t, __bytes16, __VA_ARGS__)
#define vld4q_dup_f32(...) __LF_LOAD_PART(float32x4x4_t, __bytes16, __VA_ARGS__)

#define vld1_f64(...) __LF_LOAD(float64x1_t, __VA_ARGS__)
#define vld1_lane_f64(...) __LF_LOAD_LANE(float64x1_t, float64_t, __VA_ARGS__)
#define vst1_f64(...) __LF_STORE(float64x1_t, __VA_ARGS__)
#define vst1_lane_f64(...) __LF_STORE_LANE(float64x1_t, float64_t, __VA_ARGS__)
#define vld1_dup_f64(...) __LF_LOAD_PART(float64x1_t, float64_t, __VA_ARGS__)
#define vld2_f64(...) __LF_LOAD(float64x1x2_t, __VA_ARGS__)
#define vld1_f64_x2 vld2_f64
#define vld2_lane_f64(...) __LF_LOAD_LANE(float64x1x2_t, __bytes16, __VA_ARGS__)
#define vst2_f64(...) __LF_STORE(float64x1x2_t, __VA_ARGS__)
#define vst1_f64_x2 vst2_f64
#define vst2_lane_f64(...) __LF_STORE_LANE(float64x1x2_t, __bytes16, __VA_ARGS__)
#define vld2_dup_f64(...) __LF_LOAD_PART(float64x1x2_t, __bytes16, __VA_ARGS__)
#define vld3_f64(...) __LF_LOAD(float64x1x3_t, __VA_ARGS__)
#define vld1_f64_x3 vld3_f64
#define vld3_lane_f64(...) __LF_LOAD_LANE(float64x1x3_t, __bytes24, __VA_ARGS__)
#define vst3_f64(...) __LF_STORE(float64x1x3_t, __VA_ARGS__)
#define vst1_f64_x3 vst3_f64
#define vst3_lane_f64(...) __LF_STORE_LANE(float64x1x3_t, __bytes24, __VA_ARGS__)
#define vld3_dup_f64(...) __LF_LOAD_PART(float64x1x3_t, __bytes24, __VA_ARGS__)
#define vld4_f64(...) __LF_LOAD(float64x1x4_t, __VA_ARGS__)
#define vld1_f64_x4 vld4_f64
#define vld4_lane_f64(...) __LF_LOAD_LANE(float64x1x4_t, __bytes32, __VA_ARGS__)
#define vst4_f64(...) __LF_STORE(float64x1x4_t, __VA_ARGS__)
#define vst1_f64_x4 vst4_f64
#define vst4_lane_f64(...) __LF_STORE_LANE(float64x1x4_t, __bytes32, __VA_ARGS__)
#define vld4_dup_f64(...) __LF_LOAD_PART(float64x1x4_t, __bytes32, __VA_ARGS__)
#define vld1q_f64(...) __LF_LOAD(float64x2_t, __VA_ARGS__)
#define vld1q_lane_f64(...) __LF_LOAD_LANE(float64x2_t, float64_t, __VA_ARGS__)
#define vst1q_f64(...) __LF_STORE(float64x2_t, __VA_ARGS__)
#define vst1q_lane_f64(...) __LF_STORE_LANE(float64x2_t, float64_t, __VA_ARGS__)
#define vld1q_dup_f64(...) __LF_LOAD_PART(float64x2_t, float64_t, __VA_ARGS__)
#define vld2q_f64(...) __LF_LOAD(float64x2x2_t, __VA_ARGS__)
#define vld1q_f64_x2 vld2q_f64
#define vld2q_lane_f64(...) __LF_LOAD_LANE(float64x2x2_t, __bytes16, __VA_ARGS__)
#define vst2q_f64(...) __LF_STORE(float64x2x2_t, __VA_ARGS__)
#define vst1q_f64_x2 vst2q_f64
#define vst2q_lane_f64(...) __LF_STORE_LANE(float64x2x2_t, __bytes16, __VA_ARGS__)
#define vld2q_dup_f64(...) __LF_LOAD_PART(float64x2x2_t, __bytes16, __VA_ARGS__)
#define vld3q_f64(...) __LF_LOAD(float64x2x3_t, __VA_ARGS__)
#define vld1q_f64_x3 vld3q_f64
#define vld3q_lane_f64(...) __LF_LOAD_LANE(float64x2x3_t, __bytes24, __VA_ARGS__)
#define vst3q_f64(...) __LF_STORE(float64x2x3_t, __VA_ARGS__)
#define vst1q_f64_x3 vst3q_f64
#define vst3q_lane_f64(...) __LF_STORE_LANE(float64x2x3_t, __bytes24, __VA_ARGS__)
#define vld3q_dup_f64(...) __LF_LOAD_PART(float64x2x3_t, __bytes24, __VA_ARGS__)
#define vld4q_f64(...) __LF_LOAD(float64x2x4_t, __VA_ARGS__)
#define vld1q_f64_x4 vld4q_f64
#define vld4q_lane_f64(...) __LF_LOAD_LANE(float64x2x4_t, __bytes32, __VA_ARGS__)
#define vst4q_f64(...) __LF_STORE(float64x2x4_t, __VA_ARGS__)
#define vst1q_f64_x4 vst4q_f64
#define vst4q_lane_f64(...) __LF_STORE_LANE(float64x2x4_t, __bytes32, __VA_ARGS__)
#define vld4q_dup_f64(...) __LF_LOAD_PART(float64x2x4_t, __bytes32, __VA_ARGS__)
#endif
