 rem Sound in batari Basic: fire plays the laser of ../effects.vcsnd.
 rem
 rem   vcsnd export ../effects.vcsnd --format bb -o .
 rem
 rem The driver takes the last few letters, up to z. The top of vcsnd.asm says which.

 dim was_firing = a

 asm
 jsr vcsnd_init
end

main
 if !joy0fire then was_firing = 0 : goto next_frame
 if was_firing then goto next_frame
 was_firing = 1
 asm
 lda #SOUND_LASER
 ldx #0
 jsr vcsnd_play
end

next_frame
 asm
 jsr vcsnd_update
end
 COLUBK = 130
 drawscreen
 goto main

 inline vcsnd.asm
