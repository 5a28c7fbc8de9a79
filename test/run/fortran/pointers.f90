! ASSOCIATED compares storage, shape and order.
! RUN: %compile-fortran && %t
program pointers
  implicit none
  integer, target :: a(4, 6), x, y
  integer, pointer :: section(:, :), scalar
  logical :: same(4), differs(6)

  call expect_device()
  nullify (section, scalar)
  !$omp target map(from: same, differs) map(to: a, x, y)
  differs(1) = associated(scalar, x)
  scalar => x
  same(1) = associated(scalar, x)
  differs(2) = associated(scalar, y)
  section(0:, 0:) => a
  same(2) = associated(section, a)
  section => a(1:3:2, :)
  same(3) = associated(section, a(1:4:2, :))
  differs(3) = associated(section, a(1:2, :))
  differs(4) = associated(section, a(1:3:2, :5))
  differs(5) = associated(section, a(2:4:2, :))
  section => a(1:1:2, :)
  same(4) = associated(section, a(1:1, :))
  section => a(1:0, :)
  differs(6) = associated(section, a(1:0, :))
  nullify (section, scalar)
  !$omp end target
  call expect(all(same), 'a pointer and its target')
  call expect(.not. any(differs), 'null, or another place, stride or extent, or no storage')
contains
  include 'expect.inc'
end program
