; Waits until `gate` is raised. Then each thread adds to its element of `data` the first hidden
; argument, which is the number of teams, and 1000 times its team's size from the packet.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global i32 poison

define protected amdgpu_kernel void @probe(ptr %data, ptr %gate) #0 {
entry:
  %frame = alloca [4 x i32], addrspace(5)
  br label %wait
wait:
  %open = load atomic i32, ptr %gate acquire, align 4
  %closed = icmp eq i32 %open, 0
  br i1 %closed, label %wait, label %work
work:
  store volatile i32 0, ptr addrspace(3) @shared
  store volatile i32 0, ptr addrspace(5) %frame
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %teams = load i32, ptr addrspace(4) %hidden
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %size_at = getelementptr i8, ptr addrspace(4) %packet, i64 4
  %size = load volatile i16, ptr addrspace(4) %size_at
  %threads = zext i16 %size to i32
  %team = call i32 @llvm.amdgcn.workgroup.id.x()
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %team, %threads
  %index = add i32 %first, %thread
  %element = getelementptr i32, ptr %data, i32 %index
  %old = load i32, ptr %element
  %scaled = mul i32 %threads, 1000
  %step = add i32 %scaled, %teams
  %new = add i32 %old, %step
  store i32 %new, ptr %element
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx90a" }
