import * as tf from '@tensorflow/tfjs';

// Production mode drops the banner that advertises another backend on first use.
tf.enableProdMode();

// The stock CPU kernel for this gradient reads the wrong example in any batch of two or more.
const stockResize = tf.getGradient(tf.ResizeNearestNeighbor);
tf.registerGradient({
  ...stockResize,
  gradFunc(dy, saved, attributes) {
    const [gradient] = [dy].flat();
    const [batch, height, width, channels] = saved[0].shape;
    const [down, across] = [height, width].map((extent, side) => gradient.shape[side + 1] / extent);
    const inBlocks = () => gradient.reshape([batch, height, down, width, across, channels]);
    if (!attributes.alignCorners && Number.isInteger(down) && Number.isInteger(across)) {
      return { images: () => inBlocks().sum([2, 4]) };
    }
    const ofExample = (one: tf.Tensor, i: number) =>
      stockResize.gradFunc(one, [saved[0].slice(i, 1)], attributes).images();
    return { images: () => tf.concat(tf.split(gradient, batch).map(ofExample)) };
  },
});

export { tf };
