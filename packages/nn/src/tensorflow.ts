import * as tf from '@tensorflow/tfjs';

// Production mode drops the banner that advertises another backend on first use.
tf.enableProdMode();

export { tf };
