#define ELEMENT integer(1)
#define ADD typed_add_i8
#define SUM typed_sum_i8
#include "types.inc"

#define ELEMENT integer(2)
#define ADD typed_add_i16
#define SUM typed_sum_i16
#include "types.inc"

#define ELEMENT integer(4)
#define ADD typed_add_i32
#define SUM typed_sum_i32
#include "types.inc"

#define ELEMENT integer(8)
#define ADD typed_add_i64
#define SUM typed_sum_i64
#include "types.inc"

#define ELEMENT real(4)
#define ADD typed_add_f32
#define SUM typed_sum_f32
#include "types.inc"

#define ELEMENT complex(8)
#define ADD typed_add_c64
#define SUM typed_sum_c64
#include "types.inc"
