#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

static void count_call(void* calls) { ++*(int*)calls; }

static int* number;

static void launch(const char* what, cudaGraphExec_t executable) {
  int value;
  cudaMemset(number, 0, sizeof value);
  cudaGraphLaunch(executable, 0);
  cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost);
  printf("%s: %d\n", what, value);
}

static cudaGraph_t capture(cudaStream_t stream, int digit, int launches) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < launches; i++) append<<<1, 1, 0, stream>>>(number, digit + i);
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

int main() {
  cudaStream_t stream, side;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCaptureStatus status;
  int *spare, value;
  cudaStreamCreate(&stream);
  cudaStreamCreate(&side);
  cudaEventCreate(&event);
  cudaMalloc(&number, sizeof *number);

  cudaGraphInstantiate(&executable, capture(stream, 1, 3), 0);
  launch("captured", executable);
  cudaGraphExecUpdateResultInfo outcome;
  SHOW(cudaGraphExecUpdate(executable, capture(stream, 4, 3), &outcome));
  launch("updated", executable);
  SHOW(cudaGraphExecUpdate(executable, capture(stream, 1, 2), &outcome));
  printf("outcome %d\n", (int)outcome.result);
  launch("unchanged", executable);

  // The nodes are added in the opposite order to that of their edges.
  cudaGraphNode_t kernel, fill, host;
  int digit = 8, calls = 0;
  void* arguments[] = {&number, &digit};
  cudaKernelNodeParams call = {};
  call.func = (void*)append;
  call.gridDim = call.blockDim = dim3(1);
  call.kernelParams = arguments;
  cudaMemsetParams pattern = {number, 0, 321, 4, 1, 1};
  cudaHostNodeParams counter = {count_call, &calls};
  cudaGraphCreate(&graph, 0);
  SHOW(cudaGraphAddKernelNode(&kernel, graph, NULL, 0, &call));
  SHOW(cudaGraphAddMemsetNode(&fill, graph, NULL, 0, &pattern));
  SHOW(cudaGraphAddHostNode(&host, graph, &kernel, 1, &counter));
#if CUDART_VERSION >= 13000
  cudaGraphAddDependencies(graph, &fill, &kernel, NULL, 1);
#else
  cudaGraphAddDependencies(graph, &fill, &kernel, 1);
#endif
  digit = 9;
  size_t nodes, roots;
  cudaGraphGetNodes(graph, NULL, &nodes);
  cudaGraphGetRootNodes(graph, NULL, &roots);
  cudaGraphInstantiate(&executable, graph, 0);
  launch("built", executable);
  SHOW(cudaGraphExecKernelNodeSetParams(executable, kernel, &call));
  cudaGraphDestroy(graph);
  launch("changed", executable);
  printf("%zu nodes, %zu root, %d calls\n", nodes, roots, calls);

  SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamSynchronize(stream));
  cudaStreamIsCapturing(stream, &status);
  printf("status %d\n", (int)status);
  SHOW(cudaMemsetAsync(number, 0, 4, stream));
  SHOW(cudaStreamEndCapture(stream, &graph));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaMalloc(&spare, 4));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  SHOW(cudaMalloc(&spare, 4));
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaMemcpy(&value, number, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaStreamEndCapture(stream, &graph));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(side, event);
  append<<<1, 1, 0, side>>>(number, 1);
  SHOW(cudaStreamEndCapture(stream, &graph));

  cudaStreamDestroy(stream);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&spare, 4, stream);
  cudaMemsetAsync(spare, 0, 4, stream);
  append<<<1, 1, 0, stream>>>(spare, 5);
  cudaMemcpyAsync(number, spare, 4, cudaMemcpyDeviceToDevice, stream);
  cudaFreeAsync(spare, stream);
  SHOW(cudaStreamEndCapture(stream, &graph));
  cudaGraphInstantiate(&executable, graph, 0);
  launch("with memory of its own", executable);
  launch("again", executable);
}
