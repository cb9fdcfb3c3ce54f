/*
 * Sound in a cc65 program: fire rings a bell unless it still rings, up raises its pitch, and down damps it.
 *
 *   vcsnd export sounds.vcsnd --format ca65 -o sound
 *   cl65 -t atari2600 -O -I sound -o game.bin main.c sound/vcsnd.s sound/vcsnd_cc65.s
 */
#include <atari2600.h>
#include "vcsnd.h"

#define UP 0x10
#define DOWN 0x20
#define CHANNEL 1

static unsigned char line;

static void handle_joystick(void)
{
    if (!(RIOT.swcha & UP)) {
        vcsnd_set_pitch(vcsnd_in_pitch - 1);
    }
    if (!(RIOT.swcha & DOWN)) {
        vcsnd_stop(CHANNEL);
    }
    if (!(TIA.inpt4 & 0x80) && !vcsnd_is_playing(SOUND_BELL)) {
        vcsnd_play(SOUND_BELL, CHANNEL);
    }
}

void main(void)
{
    vcsnd_init();
    for (;;) {
        TIA.wsync = 0;
        TIA.vsync = 2;
        TIA.wsync = 0;
        TIA.wsync = 0;
        TIA.wsync = 0;
        TIA.vsync = 0;
        RIOT.tim64t = 43;

        handle_joystick();
        vcsnd_update();
        TIA.colubk = 0x90 | vcsnd_out_glow[CHANNEL];
        while (RIOT.intim) {
        }

        for (line = 223; line; --line) {
            TIA.wsync = 0;
        }
    }
}
