 rem Sound in a bank-switched batari Basic game: fire plays the laser of ../effects.vcsnd.
 rem
 rem   vcsnd export ../effects.vcsnd --optimize balanced --format bb -o .
 rem
 rem The driver takes the last few letters, up to z. The top of vcsnd.asm says which.

 set romsize 8k
 dim was_firing = a

 gosub vcsnd_init bank2

main
 if joy0fire && was_firing = 0 then gosub vcsnd_play_laser bank2
 if joy0fire then was_firing = 1 else was_firing = 0
 gosub vcsnd_update bank2
 COLUBK = 130
 drawscreen
 goto main

 bank 2
 inline vcsnd.asm
 inline vcsnd_gosub.asm
