import * as THREE from "three/webgpu";
import { createContext } from "warploom";
import source from "./ripple.ptx";

const SIDE = 128;

const context = await createContext({ device: "webgpu" });
const { kernels } = await context.loadModule(source);
const renderer = new THREE.WebGPURenderer({ canvas: document.querySelector("canvas"), device: context.gpuDevice });
await renderer.init();

const geometry = new THREE.PlaneGeometry(1, 1, SIDE - 1, SIDE - 1);
const positions = new THREE.StorageBufferAttribute(SIDE * SIDE, 4);
geometry.setAttribute("position", positions);
const sheet = new THREE.Mesh(geometry, new THREE.MeshNormalMaterial({ flatShading: true }));
sheet.frustumCulled = false;
const scene = new THREE.Scene().add(sheet);
scene.background = new THREE.Color("black");
const camera = new THREE.PerspectiveCamera(45, 4 / 3);
camera.position.set(0, 1.6, 2.2);
camera.lookAt(0, 0, 0);

// three.js makes the attribute's GPUBuffer when it first draws. From then on the kernel writes into that buffer.
renderer.render(scene, camera);
const vertices = context.adopt(renderer.backend.get(positions).buffer, Float32Array);

for (;;) {
  const seconds = (await new Promise(requestAnimationFrame)) / 1000;
  await context.queue.launch(kernels.ripple, { grid: [SIDE / 16, SIDE / 16], block: [16, 16] }, [
    vertices,
    SIDE,
    seconds,
  ]);
  renderer.render(scene, camera);
}
