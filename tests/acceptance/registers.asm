; Plays a table of register values, for audio.py, which defines LINES and adds the table.
;
; The audio circuit reads its registers at colour clocks 9, 37, 81 and 149 of a line. All six writes end between
; cycle 50 and the line's end, so they take effect together at the next line's first tick, as a frame does in the model.

        processor 6502

VSYNC   = $00
WSYNC   = $02
AUDC0   = $15

next    = $80           ; six values, in the order of the TIA's addresses
row     = $86
left    = $87           ; frames until the next row

        org $F000
start:  cld
        lda #0          ; Clearing all of page zero would write to RSYNC, which moves the line against the audio clock.
        ldx #7
clear:  sta next,x
        sta AUDC0,x
        dex
        bpl clear
        lda #3          ; Silent frames let the circuit come to rest.
        sta left

frame:  lda #2
        sta WSYNC
        sta VSYNC
        sta WSYNC
        sta WSYNC
        sta WSYNC
        lda #0
        sta VSYNC

        sta WSYNC
        dec left
        bne keep
        ldx row
        inc row
        lda frames,x
        sta left
COLUMN  set 0
        repeat 6
        lda values + 256 * COLUMN,x
        sta next + COLUMN
COLUMN  set COLUMN + 1
        repend

keep:   sta WSYNC
        lda next
        ldx next + 1
        ldy next + 2
        repeat 20
        nop
        repend
        sta AUDC0       ; ends on cycle 52
        stx AUDC0 + 1
        sty AUDC0 + 2
        lda next + 3
        sta AUDC0 + 3
        lda next + 4
        sta AUDC0 + 4
        lda next + 5
        sta AUDC0 + 5   ; ends on cycle 76

        ldx #(LINES - 8) / 2
wait:   sta WSYNC
        sta WSYNC
        dex
        bne wait
        sta WSYNC
        jmp frame

        org $F100
        include "table.asm"

        org $FFFA
        .word start, start, start
