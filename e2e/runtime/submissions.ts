/** Calls `onSubmit` after each `queue.submit` on the device, with how many workgroups it dispatched. */
export function watchSubmissions(device: GPUDevice, onSubmit: (workgroups: number) => void): void {
  let workgroups = 0;
  const createEncoder = device.createCommandEncoder.bind(device);
  device.createCommandEncoder = (descriptor) => {
    const encoder = createEncoder(descriptor);
    const beginPass = encoder.beginComputePass.bind(encoder);
    encoder.beginComputePass = (...options) => {
      const pass = beginPass(...options);
      const dispatch = pass.dispatchWorkgroups.bind(pass);
      pass.dispatchWorkgroups = (x, y = 1, z = 1) => {
        workgroups += x * y * z;
        return dispatch(x, y, z);
      };
      return pass;
    };
    return encoder;
  };
  const { queue } = device;
  const submit = queue.submit.bind(queue);
  queue.submit = (buffers) => {
    submit(buffers);
    onSubmit(workgroups);
    workgroups = 0;
  };
}
