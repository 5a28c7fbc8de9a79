use omp_lib
logical :: on_host
!$omp target map(from: on_host)
on_host = omp_is_initial_device()
!$omp end target
print *, 'on the device', .not. on_host
end
