; The sound of a bank-switched (F8) game. Fire plays a chime from bank 1 over the music from bank 0,
; and down plays a tick from bank 0.
;
;   vcsnd export sounds.vcsnd --format dasm -o sound
;   dasm game.asm -f3 -Isound -ogame.bin

    processor 6502

VSYNC   = $00
VBLANK  = $01
WSYNC   = $02
COLUBK  = $09
INPT4   = $0C
SWCHA   = $280
INTIM   = $284
TIM64T  = $296
BANK0   = $FFF8
BANK1   = $FFF9

    seg.u variables
    org $80
    include "vcsnd_vars.asm"
vcsnd_temp ds VCSND_TEMP_SIZE

; After a switch the CPU goes on at the next address, so both banks start with the same code.
    mac GATES
    bit BANK0                   ; the console may wake in either bank
    jmp start
    bit BANK1
    jsr sound_in_bank_1
    bit BANK0
    rts
    endm
call_bank_1 = $F006

    seg code
    org $0000
    rorg $F000
    GATES
start
    cld
    ldx #$FF
    txs
    lda #0
    sta VBLANK
    ldx #$28
clear_tia
    sta $04,x
    dex
    bpl clear_tia
    jsr vcsnd_init_0            ; in any one bank
    lda #SOUND_MARCH
    jsr vcsnd_play_0            ; in the sound's own bank

frame
    lda #%1110
sync
    sta WSYNC
    sta VSYNC
    lsr
    bne sync
    lda #43
    sta TIM64T

    lda SWCHA
    and #%00100000
    bne update
    lda #SOUND_TICK
    ldx #0
    jsr vcsnd_play_0
update
    jsr vcsnd_update_0          ; each bank's update, once a frame, in any order
    jsr call_bank_1
blanking
    lda INTIM
    bne blanking

    ldx #223
picture
    sta WSYNC
    stx COLUBK
    dex
    bne picture
    stx COLUBK
    jmp frame

    include "vcsnd_code_0.asm"

    org $0FFA
    rorg $FFFA
    .word $F000, $F000, $F000

    org $1000
    rorg $F000
    GATES
sound_in_bank_1
    bit INPT4
    bmi no_chime
    lda #SOUND_CHIME
    ldx #1
    jsr vcsnd_play_1
no_chime
    jmp vcsnd_update_1

    include "vcsnd_code_1.asm"

    org $1FFA
    rorg $FFFA
    .word $F000, $F000, $F000
