//! What the runtime, the packer, the cartridge and the exports do, whichever back end plays the sounds.

mod agreement;
